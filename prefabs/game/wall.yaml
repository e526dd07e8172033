name: Wall
components: [{ type: mesh, model: game/wall.glb }, { type: collider, size: [2, 2, 0.8], center: [0, 1, 0] }]
