# A yard at dusk, with particles, textures, things that glow and a spot light. Space switches the camera's projection.
objects:
  - name: Camera
    position: [0, 5.2, 10.5]
    rotation: [-20, 0, 0]
    components:
      - { type: camera, fov: 45, far: 300, background: "#1b2447" }
      - { type: script, script: projection }

  - name: Moon
    rotation: [-42, -50, 0]
    components: [{ type: light, color: "#a9bcff", intensity: 0.3 }]

  - name: Yard
    position: [0, -0.25, 0]
    scale: [13, 0.5, 8]
    components: [{ type: mesh, texture: effects/stone.png, tiling: [5, 4] }]

  - name: Wall
    position: [0, 1.25, -3.75]
    scale: [13, 2.5, 0.5]
    components: [{ type: mesh, texture: effects/stone.png, tiling: [8, 2], color: "#e0c4b0" }]

  - name: Fire
    position: [-3.4, 0.15, 0.5]
    children:
      - name: Hearth
        scale: [1.3, 0.3, 1.3]
        components: [{ type: mesh, shape: cylinder, texture: effects/stone.png, color: "#777777" }]
      - name: Coals
        position: [0, 0.12, 0]
        scale: [0.9, 0.3, 0.9]
        components: [{ type: mesh, shape: sphere, color: "#000000", emissive: "#d8420e" }]
      - name: Flames
        position: [0, 0.45, 0]
        components:
          - type: particles
            rate: 70
            lifetime: 0.9
            speed: 0.7
            spread: 55
            gravity: [0, 2.6, 0]
            size: 0.95
            end_size: 0.2
            color: "#ff8a2a66"
            end_color: "#ff200818"
            image: effects/smoke.png
            additive: true
      - name: Embers
        position: [0, 0.5, 0]
        components:
          - { type: particles, rate: 9, lifetime: 2, speed: 1.5, size: 0.09, end_size: 0, color: "#ffb454", additive: true }
      - name: Smoke
        position: [0, 1.3, 0]
        components:
          - type: particles
            rate: 9
            lifetime: 3.5
            speed: 0.8
            spread: 16
            gravity: [0.2, 0, 0]
            size: 0.5
            end_size: 2.2
            color: "#6b626066"
            end_color: "#8890a800"
            image: effects/smoke.png
      - name: Glow
        position: [0, 1.1, 0]
        components: [{ type: light, kind: point, color: "#ffa05a", intensity: 1.6, range: 7 }]

  - name: Fountain
    position: [0, 0.2, -0.8]
    children:
      - name: Basin
        scale: [2.6, 0.4, 2.6]
        components: [{ type: mesh, shape: cylinder, color: "#c9c4bc" }]
      - name: Water
        position: [0, 0.2, 0]
        scale: [2.3, 0.02, 2.3]
        components: [{ type: mesh, shape: cylinder, color: "#2c6fb0", emissive: "#123c5c" }]
      - name: Jet
        position: [0, 0.2, 0]
        components:
          - type: particles
            rate: 600
            lifetime: 1.3
            speed: 6.4
            spread: 7
            gravity: [0, -9.81, 0]
            size: 0.08
            end_size: 0.14
            color: "#e4f6ffcc"
            end_color: "#58aeff77"

  - name: Orbit
    position: [0, 1.3, -0.8]
    components: [{ type: script, script: spin, params: { speed: 110 } }]
    children:
      - name: Wisp
        position: [2, 0, 0]
        scale: 0.22
        components:
          - { type: mesh, shape: sphere, color: "#000000", emissive: "#b8ffe0" }
          - { type: light, kind: point, color: "#7dffc4", intensity: 0.7, range: 3.5 }
          - type: particles
            rate: 45
            lifetime: 1.4
            speed: 0.2
            spread: 180
            size: 0.45
            end_size: 0
            color: "#9dffd4"
            end_color: "#4a7dff"
            image: effects/star.png
            additive: true

  - name: Crate
    position: [3.9, 0.6, 0.6]
    rotation: [0, 25, 0]
    scale: 1.2
    components: [{ type: mesh, texture: effects/crate.png }]

  - name: Lamp
    position: [3.9, 4.2, 1.6]
    rotation: [-78, 0, 0]
    scale: 0.3
    components:
      - { type: mesh, shape: sphere, emissive: "#fff0c8" }
      - { type: light, kind: spot, angle: 55, color: "#fff0c8", intensity: 1.8, range: 10 }

ui:
  - name: Hint
    position: [16, 12]
    size: [500, 28]
    components: [{ type: text, text: "Space: perspective or orthographic", font_size: 18, color: "#ffffffaa" }]
