# A chime circles the listener. Try it with headphones: venus play scenes/sound.yaml
objects:
  - name: Camera
    position: [0, 1.5, 0]
    components: [{ type: camera, fov: 80 }]
  - { name: Sun, rotation: [-50, 30, 0], components: [{ type: light }] }
  - { name: Floor, scale: [20, 0.1, 20], components: [{ type: mesh, shape: cylinder, color: "#6a8" }] }
  - name: Arm
    components: [{ type: script, script: spin, params: { speed: 40 } }]
    children:
      - name: Chime
        position: [0, 1.2, -5]
        components:
          - { type: mesh, shape: sphere, color: "#fc5" }
          - { type: audio_source, clip: chime, loop: true, autoplay: true, spatial: true, range: 20, bus: effects }

ui:
  - name: Hint
    anchor: bottom
    size: [600, 70]
    components: [{ type: text, text: The chime is heard from where it is, align: center }]
