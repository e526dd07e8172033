anchor: bottom_right
size: [auto, auto]
blocks_pointer: false
components: [{ type: text }]
