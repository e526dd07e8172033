components:
  - { type: light, color: "#ff3020" }
  - { type: script, script: "lanterns:flicker", params: { color: red } }
