name: Crate
tags: [breakable]
components:
  - { type: mesh, color: "#aa7744" }
  - { type: script, script: crate, params: { coins: 1 } }
children:
  - name: Lid
    position: [0, 0.55, 0]
    scale: [1, 0.1, 1]
    components: [{ type: mesh, color: "#885522" }]
