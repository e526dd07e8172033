# A spinning cube that carries a moon round with it.
objects:
  - name: Cube
    position: [0, 1, 0]
    components:
      - { type: mesh, shape: cube, color: "#e8a33d" }
      - { type: script, script: spin, params: { speed: 60 } }
    children:
      - name: Moon
        position: [2, 0, 0]
        scale: 0.25
        components:
          - { type: mesh, shape: sphere }
          - { type: script, script: report }

  - name: Camera
    position: [0, 3, 6]
    rotation: [-20, 0, 0]
    components: [{ type: camera }]

  - name: Sun
    rotation: [-50, 30, 0]
    components: [{ type: light }]
