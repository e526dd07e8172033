name: Nest
components: [{ type: script, script: game/nest }]
children:
  - { position: [0, -0.8, 0], scale: [1.3, 0.3, 1.3], components: [{ type: mesh, model: game/rock.obj, color: "#2e1d52" }] }
  - { position: [0, -0.35, 0], scale: [0.55, 0.75, 0.55], components: [{ type: mesh, shape: sphere, color: "#8f6bd1" }] }
