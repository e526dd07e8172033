name: Pillar
components: [{ type: mesh, model: game/pillar.glb }, { type: collider, size: [1.2, 2.6, 1.2], center: [0, 1.3, 0] }]
