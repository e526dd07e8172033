name: Coin
scale: [0.3, 0.05, 0.3]
components:
  - { type: mesh, shape: cylinder }
  - { type: script, script: spin, params: { speed: 180 } }
