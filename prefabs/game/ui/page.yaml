# A menu. Its entry gives the heading and the note their keys, and adds widgets. The card grows to fit.
anchor: fill
modal: true
children:
  - name: Card
    anchor: left
    position: [48, 0]
    size: [420, auto]
    components: [{ type: image, image: game/panel.png, slice: 32 }, { type: stack, padding: 32, spacing: 8 }]
    children:
      - name: Heading
        size: [fill, auto]
        components: [{ type: text, font_size: 44, bold: true, align: center, wrap: true, color: "#ffb02e" }]
      - name: Note
        size: [fill, auto]
        components: [{ type: text, font_size: 19, align: center, wrap: true, color: "#fff4e0" }]
      - name: Buttons
        size: [fill, auto]
        margin: [0, 14, 0, 0]
        components: [{ type: stack, spacing: 10 }]
