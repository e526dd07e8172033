# A trigger opens a door for a character that walks through it.
objects:
  - name: Floor
    position: [0, -0.5, 0]
    scale: [20, 1, 40]
    components: [{ type: mesh }, { type: collider }]

  - name: Door
    position: [0, 1.5, 0]
    components:
      - { type: collider, trigger: true, size: [3, 3, 5] }
      - { type: script, script: door }
    children:
      - name: Leaf
        scale: [3, 3, 0.2]
        components: [{ type: mesh }, { type: collider }, { type: rigid_body, kind: kinematic }]

  - name: Guest
    position: [0, 1.2, 6]
    tags: [visitor]
    components:
      - { type: mesh, shape: capsule }
      - { type: kinematic_controller }
      - { type: script, script: stroll, params: { velocity: [0, 0, -3] } }
