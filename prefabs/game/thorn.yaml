# A variant of the spark: slow enough to dodge, and meant for the player.
prefab: game/spark
name: Thorn
components:
  - { type: collider, mask: [0, 1] }
  - { type: script, script: game/shot, params: { speed: 9, range: 14, color: "#ff4fc3" } }
children:
  - { name: Glow, scale: [0.5, 0.5, 0.7], components: [{ type: mesh, color: "#ff4fc3" }] }
