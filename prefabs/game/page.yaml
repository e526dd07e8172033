# A menu. Its entry fills in the heading and the note, and adds buttons.
active: false
anchor: fill
children:
  - name: Card
    anchor: left
    position: [48, 0]
    size: [380, 372]
    components: [{ type: panel, color: "#231a3ae6", corner_radius: 22 }]
    children:
      - name: Heading
        anchor: top
        position: [0, 34]
        size: [360, 60]
        components: [{ type: text, font_size: 48, align: center, color: "#ffb02e" }]
      - name: Note
        anchor: top
        position: [0, 100]
        size: [360, 26]
        components: [{ type: text, font_size: 19, align: center, color: "#fff4e0" }]
      - name: Buttons
        anchor: top
        position: [0, 152]
        size: [300, 0]
        components: [{ type: stack, spacing: 12 }, { type: script, script: game/ui/menu }]
