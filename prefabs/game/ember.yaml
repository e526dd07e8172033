prefab: game/item
name: Ember
tags: ember
components:
  - { type: collider, radius: 1.1 }
  - { type: script, script: game/pickup, params: { item: ember } }
children:
  - name: Glow
    position: [0, 1.3, 0]
    components:
      - { type: light, kind: point, color: "#ff9040", intensity: 1.8, range: 5.5 }
      - { type: particles, rate: 8, lifetime: 1.4, speed: 1, size: 0.28, end_size: 0, color: "#ffc04a", end_color: "#ff4a24" }
