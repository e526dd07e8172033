name: Pillar
components: [{ type: collider, size: [1.2, 2.6, 1.2], center: [0, 1.3, 0] }]
children:
  - { position: [0, 0.15, 0], scale: [1.4, 0.3, 1.4], components: &trim [{ type: mesh, color: "#b9a8b4" }] }
  - { position: [0, 1.3, 0], scale: [1.05, 2.2, 1.05], components: [{ type: mesh, color: "#e3d5cf" }] }
  - { position: [0, 2.45, 0], scale: [1.3, 0.3, 1.3], components: *trim }
