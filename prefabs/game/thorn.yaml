# A variant of the spark: slow enough to dodge, and meant for a keeper.
prefab: game/spark
name: Thorn
components:
  - { type: collider, mask: [world, keeper] }
  - { type: mesh, model: game/thorn.glb }
  - { type: particles, color: "#ff4fc3" }
  - { type: script, script: game/shot, params: { speed: 9, range: 14, effect: thorn_burst } }
