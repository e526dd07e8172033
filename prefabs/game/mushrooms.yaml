name: Mushrooms
components: [{ type: mesh, model: game/mushrooms.glb }]
