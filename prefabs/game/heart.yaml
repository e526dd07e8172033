prefab: game/item
name: Heart
components: [{ type: script, script: game/pickup, params: { item: heart } }]
