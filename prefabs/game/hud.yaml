active: false
anchor: fill
blocks_pointer: false
children:
  - name: Health
    position: [20, 20]
    size: [198, 54]
    components:
      - &plate { type: panel, color: "#231a3ad0", corner_radius: 16 }
      - &row { type: stack, direction: horizontal, spacing: 6, padding: 12 }
      - { type: script, script: game/ui/pips }
  - name: Embers
    anchor: top_right
    position: [-20, 20]
    size: [234, 54]
    components:
      - *plate
      - *row
      - { type: script, script: game/ui/pips, params: { event: "beacon:embers", image: game/ember.png, color: "#ffb02e" } }
  - anchor: top
    position: [0, 20]
    size: [360, 54]
    components: [*plate]
    children:
      - name: Objective
        anchor: center
        size: [360, 28]
        components:
          - { type: text, font_size: 22, align: center, color: "#fff4e0" }
          - { type: script, script: game/ui/objective }
  - name: Controls
    anchor: bottom
    position: [0, -16]
    size: [660, 36]
    components: [*plate]
    children:
      - anchor: center
        size: [660, 22]
        components:
          - { type: text, text: "WASD  move   ·   Space  jump   ·   F or click  fire   ·   Esc  pause", font_size: 17, align: center, color: "#fff4e0" }
