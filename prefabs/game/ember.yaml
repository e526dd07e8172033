name: Ember
tags: ember
components:
  - { type: collider, shape: sphere, radius: 1.1, center: [0, 1, 0], trigger: true, layer: 4, mask: [1] }
  - { type: script, script: game/pickup, params: { emit: "ember:taken" } }
children:
  - name: Gem
    position: [0, 1.1, 0]
    scale: 1.3
    components: [{ type: mesh, model: game/gem.obj, color: "#ff9a1f" }, { type: script, script: game/bob }]
  - { name: Glow, position: [0, 2, 0.9], components: [{ type: light, kind: point, color: "#ffa53d", intensity: 1.2, range: 5 }] }
