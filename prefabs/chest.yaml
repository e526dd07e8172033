# A variant: a crate with more in it, and a golden lid.
prefab: crate
name: Chest
components:
  - { type: script, script: crate, params: { coins: 3, metal: gold } }
children:
  - { name: Lid, components: [{ type: mesh, color: "#ffcc33" }] }
