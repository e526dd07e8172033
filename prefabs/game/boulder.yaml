name: Boulder
components: [{ type: collider, size: [1.4, 1.3, 1.4], center: [0, 0.65, 0] }]
children:
  - { scale: [1.7, 1.4, 1.6], components: &stone [{ type: mesh, model: game/rock.obj, color: "#988ba6" }] }
  - { position: [0.7, 0, 0.6], rotation: [0, 40, 0], scale: [0.7, 0.5, 0.7], components: *stone }
