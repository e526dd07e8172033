name: Flowers
children:
  - { position: [-0.5, 0.15, 0.3], scale: 0.3, components: &white [{ type: mesh, model: game/gem.obj, color: "#fff4e0" }] }
  - { position: [0.4, 0.15, -0.5], scale: 0.35, components: *white }
  - { position: [0.5, 0, 0.5], scale: [0.25, 0.5, 0.25], components: &blade [{ type: mesh, model: game/cone.obj, color: "#2c9470" }] }
  - { position: [0.7, 0, 0.4], scale: [0.2, 0.35, 0.2], components: *blade }
  - { position: [-0.3, 0, -0.6], scale: [0.25, 0.45, 0.25], components: *blade }
