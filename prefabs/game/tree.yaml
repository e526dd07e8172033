name: Tree
components: [{ type: collider, shape: capsule, radius: 0.45, height: 4, center: [0, 1.5, 0] }]
children:
  - { position: [0, 0.5, 0], scale: [0.4, 1, 0.4], components: [{ type: mesh, color: "#6b4636" }] }
  - { position: [0, 0.9, 0], scale: [2.3, 1.9, 2.3], components: [{ type: mesh, model: game/cone.obj, color: "#1f7a63" }] }
  - { position: [0, 1.9, 0], rotation: [0, 25, 0], scale: 1.7, components: [{ type: mesh, model: game/cone.obj, color: "#2c9470" }] }
