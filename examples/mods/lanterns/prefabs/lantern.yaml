name: Lantern
components:
  - { type: light, kind: point }
  - { type: script, script: flicker, params: { color: amber } }
