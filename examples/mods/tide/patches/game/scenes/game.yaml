objects:
  - { prefab: crab, position: [13, 1.6, 25] }
  - prefab: "game:game/item"
    name: Feather
    position: [25, 1, 33]
    components: [{ type: script, script: "game:game/pickup", params: { item: feather } }]
