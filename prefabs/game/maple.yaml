prefab: game/tree
components: [{ type: mesh, model: game/maple.glb }]
