name: Tree
components:
  - { type: mesh, model: game/pine.glb }
  - { type: collider, shape: capsule, radius: 0.45, height: 4, center: [0, 1.5, 0] }
