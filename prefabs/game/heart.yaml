name: Heart
components:
  - { type: collider, shape: sphere, radius: 0.9, center: [0, 1, 0], trigger: true, layer: 4, mask: [1] }
  - { type: script, script: game/pickup, params: { send: heal, color: "#ff5d73" } }
children:
  - position: [0, 1, 0]
    components: [{ type: script, script: game/bob }]
    children:
      - { rotation: [0, 0, 45], scale: [0.5, 0.5, 0.25], components: [{ type: mesh, color: "#ff5d73" }] }
      - { position: [-0.18, 0.18, 0], scale: [0.52, 0.52, 0.34], components: &lobe [{ type: mesh, shape: sphere, color: "#ff5d73" }] }
      - { position: [0.18, 0.18, 0], scale: [0.52, 0.52, 0.34], components: *lobe }
