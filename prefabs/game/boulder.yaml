name: Boulder
components: [{ type: mesh, model: game/boulder.glb }, { type: collider, size: [1.4, 1.3, 1.4], center: [0, 0.65, 0] }]
