components:
  - { type: networked }
  - { type: collider, trigger: true, size: [1.6, 1, 1.6] }
  - { type: script, script: plate }
children:
  - { name: Top, scale: [2, 0.1, 2], components: [{ type: mesh, color: "#d9a441" }] }
