# A spinning ball is thrown at a wall, and drops onto voxels.
objects:
  - name: Land
    components:
      - type: voxel_terrain
        boxes: [{ from: [-20, -2, -20], to: [20, -1, 20] }]

  - name: Wall
    position: [0, 3, -6]
    scale: [8, 6, 1]
    components: [{ type: mesh }, { type: collider }]

  - name: Ball
    position: [0, 2, 0]
    components:
      - { type: mesh, shape: sphere }
      - { type: collider, shape: sphere }
      - { type: rigid_body, mass: 2, velocity: [0, 4, -10], collision_events: true }
      - { type: script, script: spin, params: { speed: 360 } }
      - { type: script, script: projectile }
