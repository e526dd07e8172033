# Prefabs and declared params: one as it is, one with changes, and a variant. Each spills coins, a prefab too.
objects:
  - prefab: crate

  - prefab: crate
    name: Strongbox
    position: [2, 0, 0]
    components:
      - { type: script, script: crate, params: { metal: silver, delay: 2, spacing: [0.2, 0.5, 0] } }

  - { prefab: chest, position: [4, 0, 0] }
