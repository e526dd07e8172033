# One of each kind of joint. The wrecking ball knocks the sign off its post.
objects:
  - { name: Eye, position: [0, 5, 13], rotation: [-10, 0, 0], components: [{ type: camera }] }
  - name: Floor
    position: [0, -0.5, 0]
    scale: [40, 1, 20]
    components: [{ type: mesh, color: "#8a9a7b" }, { type: collider }]
  - name: Beam
    position: [-1, 7.15, 0]
    scale: [10, 0.3, 0.3]
    components: [{ type: mesh, color: "#555555" }]

  - name: Link
    position: [-6, 7, 0]
    scale: [2, 0.15, 0.15]
    components:
      - { type: mesh, color: "#555555" }
      - { type: collider }
      - { type: rigid_body, mass: 10 }
      - { type: joint, kind: ball, anchor: [0.5, 0, 0] }
    children: [{ name: Tip, position: [-0.5, 0, 0] }]
  - name: WreckingBall
    position: [-9, 7, 0]
    components:
      - { type: mesh, shape: sphere, color: "#333333" }
      - { type: collider, shape: sphere }
      - { type: rigid_body, mass: 40 }
      - { type: joint, kind: rope, to: Link/Tip }
  - name: Rope
    components: [{ type: mesh }, { type: script, script: cord, params: { from: Link/Tip, to: WreckingBall } }]

  - name: Post
    position: [-4, 1, 0]
    scale: [0.2, 2, 0.2]
    components: [{ type: mesh, color: "#7a5230" }, { type: collider }]
  - name: Sign
    position: [-4, 2.7, 0]
    scale: [0.2, 1.4, 2]
    components:
      - { type: mesh, color: "#d9534f" }
      - { type: collider }
      - { type: rigid_body, mass: 5 }
      - { type: joint, kind: fixed, to: Post, break_force: 2000 }
      - { type: script, script: breakage }

  - { name: Hook, position: [0, 7, 0] }
  - name: Weight
    position: [0, 5.5, 0]
    components:
      - { type: mesh, shape: cylinder, color: "#f0ad4e" }
      - { type: collider, shape: cylinder, height: 1 }
      - { type: rigid_body, mass: 4 }
      - { type: joint, kind: spring, to: Hook, stiffness: 40 }
  - name: Spring
    components: [{ type: mesh }, { type: script, script: cord, params: { from: Hook, to: Weight } }]

  - name: Sail
    position: [3.5, 4, 0]
    scale: [4, 0.4, 0.1]
    components:
      - { type: mesh, color: "#f5f5f5" }
      - { type: collider }
      - { type: rigid_body }
      - { type: joint, kind: hinge, axis: [0, 0, 1], motor_speed: 90 }

  - name: Lift
    position: [8, 0.2, 0]
    scale: [2, 0.2, 2]
    components:
      - { type: mesh, color: "#5b8def" }
      - { type: collider }
      - { type: rigid_body, mass: 20 }
      - { type: joint, kind: slider, limits: [0, 3], motor_speed: 1, motor_force: 1000 }
  - name: Crate
    position: [8, 0.8, 0]
    components: [{ type: mesh, color: "#b5835a" }, { type: collider }, { type: rigid_body, mass: 10 }]
