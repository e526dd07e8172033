prefab: game/pillar
components: [{ type: mesh, model: game/ruin.glb }]
