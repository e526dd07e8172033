# Name the entry what it should say, and give its script an `event`.
size: [300, 52]
components:
  - { type: panel, corner_radius: 12 }
  - { type: script, script: game/ui/button, fsm: idle }
children:
  - { name: Label, anchor: center, size: [300, 32], components: [{ type: text, font_size: 26, align: center }] }
