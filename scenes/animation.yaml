# A robot does its rounds with a lantern in its hand, while two others look on.
objects:
  - name: Camera
    position: [0, 2.6, 5]
    rotation: [-21, 0, 0]
    components: [{ type: camera, fov: 40 }]

  - name: Floor
    position: [0, -0.1, 0]
    scale: [7, 0.2, 7]
    components: [{ type: mesh, shape: cylinder, color: "#7fa08c" }]

  - name: Keeper
    position: [-1.8, 0, -0.4]
    rotation: [0, 180, 0]
    components:
      - { type: mesh, model: robot.glb }
      - { type: animator }
      - { type: script, script: rounds }
    children:
      - name: Grip
        components: [{ type: bone, bone: HandL }]
        children:
          - name: Lantern
            position: [0, -0.2, 0]
            scale: [0.15, 0.2, 0.15]
            components:
              - { type: mesh, shape: cylinder, color: "#ffd27a", emissive: "#ffb030" }

  - name: Idler
    position: [-0.6, 0, -0.2]
    rotation: [0, 195, 0]
    components: [{ type: mesh, model: robot.glb, color: "#bfe0ff" }, { type: animator, autoplay: Idle }]

  - name: Greeter
    position: [0.6, 0, -0.2]
    rotation: [0, 165, 0]
    components: [{ type: mesh, model: robot.glb, color: "#ffe9b0" }, { type: animator, autoplay: Wave, speed: 0.8 }]
