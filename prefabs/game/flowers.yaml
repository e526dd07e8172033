name: Flowers
components: [{ type: mesh, model: game/flowers.glb }]
