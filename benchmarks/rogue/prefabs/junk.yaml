components: [{ type: mesh, shape: cube }, { type: collider, layer: trigger, mask: [trigger] }]
