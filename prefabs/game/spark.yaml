name: Spark
components:
  - { type: rigid_body, mass: 0.01, gravity_scale: 0, ccd: true, collision_events: true }
  - { type: collider, shape: sphere, radius: 0.22, layer: 3, mask: [0, 2] }
  - { type: script, script: game/shot }
children:
  - { name: Glow, scale: [0.3, 0.3, 0.75], components: [{ type: mesh, shape: sphere, color: "#ffe27a" }] }
