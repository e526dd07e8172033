# Three couriers find their ways round a wall, up a ramp or stairs, and over and under a bridge.
# Try: venus play scenes/navigation.yaml
objects:
  - name: Camera
    position: [0, 15, 17]
    rotation: [-43, 0, 0]
    components: [{ type: camera }]
  - name: Sun
    rotation: [-55, 30, 0]
    components: [{ type: light }]

  - name: Ground
    position: [0, -0.5, 0]
    scale: [28, 1, 18]
    components: [{ type: mesh, color: "#557755" }, { type: collider }]
  - name: Wall
    position: [-2, 0.75, 3]
    scale: [0.5, 1.5, 6]
    components: [{ type: mesh, color: "#aa8866" }, { type: collider }]
  - name: Bridge
    position: [0, 2.4, -4]
    scale: [10, 0.2, 3]
    components: [{ type: mesh, color: "#8899aa" }, { type: collider }]
  - name: Ramp
    position: [-7.455, 1.16, -4]
    rotation: [0, 0, 26.565]
    scale: [5.59, 0.2, 3]
    components: [{ type: mesh, color: "#8899aa" }, { type: collider }]
  - name: Stairs
    position: [5, 0, -5.5]
    scale: [2, 1, 12]
    components:
      - type: voxel_terrain
        voxel_size: 0.25
        color: "#8899aa"
        boxes:
          - { from: [0, 0, 0], to: [9, 0, 0] }
          - { from: [0, 1, 0], to: [8, 1, 0] }
          - { from: [0, 2, 0], to: [7, 2, 0] }
          - { from: [0, 3, 0], to: [6, 3, 0] }
          - { from: [0, 4, 0], to: [5, 4, 0] }
          - { from: [0, 5, 0], to: [4, 5, 0] }
          - { from: [0, 6, 0], to: [3, 6, 0] }
          - { from: [0, 7, 0], to: [2, 7, 0] }
          - { from: [0, 8, 0], to: [1, 8, 0] }
          - { from: [0, 9, 0], to: [0, 9, 0] }

  - name: West
    position: [-8, 0, 4]
    scale: [1, 0.05, 1]
    components: [{ type: mesh, color: "#ffdd55" }]
  - name: East
    position: [7, 0, 4]
    scale: [1, 0.05, 1]
    components: [{ type: mesh, color: "#ffdd55" }]
  - name: North
    position: [0, 0, -7.5]
    scale: [1, 0.05, 1]
    components: [{ type: mesh, color: "#ffdd55" }]
  - name: Top
    position: [0, 2.5, -4]
    scale: [1, 0.05, 1]
    components: [{ type: mesh, color: "#ffdd55" }]

  - name: Red
    position: [-6, 1.05, 2]
    components:
      - { type: mesh, shape: capsule, color: "#dd3333" }
      - { type: kinematic_controller }
      - { type: nav_agent, speed: 4 }
      - { type: script, script: courier, params: { stops: [East, Top, West] } }
  - name: Blue
    position: [5, 1.05, 2]
    components:
      - { type: mesh, shape: capsule, color: "#3388ff" }
      - { type: kinematic_controller }
      - { type: nav_agent, speed: 4 }
      - { type: script, script: courier, params: { stops: [West, Top, East] } }
  - name: White
    position: [2, 1.05, 6]
    components:
      - { type: mesh, shape: capsule, color: "#eeeeee" }
      - { type: kinematic_controller }
      - { type: nav_agent, speed: 3.5 }
      - { type: script, script: courier, params: { stops: [North, West, East] } }
