# Its script runs behind the title too, so that the first frame of play has nothing to build.
anchor: fill
blocks_pointer: false
components: [{ type: script, script: game/ui/hud }]
children:
  - name: Health
    shown_in: playing
    position: [20, 20]
    size: [auto, 54]
    min_size: [54, 54]
    components: &plate
      - { type: panel, color: "#231a3aee", corner_radius: 16 }
      - { type: stack, direction: horizontal, spacing: 4, padding: 11, align: center }
  - { name: Embers, shown_in: playing, anchor: top_right, position: [-20, 20], size: [auto, 54], min_size: [54, 54], components: *plate }
  - name: Objective
    shown_in: playing
    anchor: top
    position: [0, 20]
    size: [auto, 54]
    components: *plate
    children:
      - { name: Text, size: [auto, auto], margin: [10, 0, 10, 0], components: [{ type: text, font_size: 22, color: "#fff4e0" }] }
  - name: Hint
    shown_in: playing
    anchor: bottom
    position: [0, -16]
    size: [auto, auto]
    components: *plate
    children:
      - size: [auto, auto]
        components: [{ type: text, font_size: 17, color: "#fff4e0" }, { type: script, script: game/ui/hint }]
