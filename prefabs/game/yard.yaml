# The walls round the beacon, which are too high to jump, and their gate.
name: Yard
children:
  - { prefab: game/wall, position: [-2.3, 0, 2.6] }
  - { prefab: game/wall, position: [2.3, 0, 2.6] }
  - { prefab: game/wall, position: [-2.9, 0, 1.2], rotation: &side [0, 90, 0] }
  - { prefab: game/wall, position: [-2.9, 0, -0.8], rotation: *side }
  - { prefab: game/wall, position: [-2.9, 0, -2.8], rotation: *side }
  - { prefab: game/wall, position: [2.9, 0, 1.2], rotation: *side }
  - { prefab: game/wall, position: [2.9, 0, -0.8], rotation: *side }
  - { prefab: game/wall, position: [2.9, 0, -2.8], rotation: *side }
  - name: Post
    position: [-1.25, 0, 2.6]
    components: &post [{ type: mesh, model: game/gate_post.glb }, { type: collider, size: [0.5, 2.6, 0.6], center: [0, 1.3, 0] }]
  - { name: Latch, position: [1.25, 0, 2.6], components: *post }
  - { name: Glow, position: [0, 2.4, 3.8], components: [{ type: light, kind: point, color: "#ffb060", intensity: 1.2, range: 5 }] }
  - name: Gate
    position: [0, 1.05, 2.6]
    components:
      - { type: networked }
      - { type: mesh, model: game/gate.glb }
      - { type: collider, size: [1.8, 2, 0.2] }
      - { type: rigid_body, mass: 400 }
      - { type: joint, kind: hinge, to: Post, anchor: [-0.9, 0, 0], limits: [0, 95], motor_speed: 0, motor_force: 1000000 }
      - { type: script, script: game/gate }
