name: Snowman
children:
  - { position: [0, 0.5, 0], scale: 1.2, components: &snow [{ type: mesh, shape: sphere, color: "#ffffff" }] }
  - { position: [0, 1.35, 0], scale: 0.75, components: *snow }
