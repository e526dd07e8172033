name: Beacon
components:
  - { type: collider, shape: sphere, radius: 2.6, center: [0, 1, 0], trigger: true, layer: 4, mask: [1] }
  - { type: script, script: game/beacon }
children:
  - { name: Foot, position: [0, 0.3, 0], scale: [2, 0.6, 2], components: &trim [{ type: mesh, color: "#e8483f" }, { type: collider }] }
  - { name: Tower, position: [0, 2, 0], scale: [1.4, 3.6, 1.4], components: [{ type: mesh, color: "#fff4e0" }, { type: collider }] }
  - { name: Band, position: [0, 2.1, 0], scale: [1.45, 0.7, 1.45], components: *trim }
  - { name: Bowl, position: [0, 3.9, 0], scale: [2.1, 0.4, 2.1], components: *trim }
  - name: Flame
    active: false
    position: [0, 5.4, 0]
    children:
      - { scale: 2.4, components: [{ type: mesh, model: game/gem.obj, color: "#ffc233" }, { type: script, script: game/bob }] }
      - { position: [0, 0, 2.5], components: [{ type: light, kind: point, color: "#ffc27a", intensity: 1.3, range: 13 }] }
  - { name: Coal, position: [0, 4.1, 0], scale: [1.2, 0.4, 1.2], components: [{ type: mesh, model: game/rock.obj, color: "#2e1d52" }] }
