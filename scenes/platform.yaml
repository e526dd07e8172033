# A character stands still, and a moving platform takes it along.
objects:
  - name: Platform
    scale: [4, 0.5, 4]
    components:
      - { type: mesh }
      - { type: collider }
      - { type: rigid_body, kind: kinematic }
      - { type: script, script: shuttle, params: { to: [10, 3, 0], period: 10 } }

  - name: Rider
    position: [0, 1.3, 0]
    components:
      - { type: mesh, shape: capsule }
      - { type: kinematic_controller }
      - { type: script, script: stroll }
      - { type: script, script: report, params: { every: 150 } }
