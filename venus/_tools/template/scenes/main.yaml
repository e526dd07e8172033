# yaml-language-server: $schema=../types/scene.schema.json
objects:
  - name: Camera
    position: [0, 3.2, 7]
    rotation: [-18, 0, 0]
    components: [{ type: camera, fov: 45, background: "#8fb4dc" }]

  - name: Sun
    rotation: [-50, 35, 0]
    components: [{ type: light, color: "#fff1dc", intensity: 1.3 }]

  - name: Floor
    position: [0, -0.15, 0]
    scale: [8, 0.3, 8]
    components: [{ type: mesh, shape: cylinder, color: "#6f9a6a" }]

  - { prefab: block, position: [0, 1.1, 0], scale: 1.4 }

  - prefab: block
    name: Left
    position: [-2.3, 0.7, 0]
    scale: 0.8
    components:
      - { type: mesh, color: "#d9605a" }
      - { type: script, script: spin, params: { speed: -150 } }

  - prefab: block
    name: Right
    position: [2.3, 0.7, 0]
    scale: 0.8
    components:
      - { type: mesh, color: "#5a8fd9" }
      - { type: script, script: spin, params: { speed: 30 } }

ui:
  - name: Hint
    anchor: bottom
    size: [600, 70]
    components: [{ type: text, align: center }]

  - { prefab: menu }
