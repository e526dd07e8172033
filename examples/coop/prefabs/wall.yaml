components: [{ type: mesh, color: "#8a8f9c" }, { type: collider }]
