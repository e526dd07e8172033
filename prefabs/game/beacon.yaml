name: Beacon
components:
  - { type: networked }
  - { type: collider, shape: sphere, radius: 2.2, center: [0, 1, 0], trigger: true, layer: trigger, mask: [keeper] }
  - { type: script, script: game/beacon }
children:
  - name: Tower
    components: [{ type: mesh, model: game/beacon.glb }, { type: collider, size: [1.7, 4.2, 1.7], center: [0, 2.1, 0] }]
  - name: Flame
    active: false
    position: [0, 4.2, 0]
    components:
      - { type: mesh, model: game/flame.glb }
      - { type: animator, autoplay: idle }
      - { type: particles, rate: 50, lifetime: 1.8, speed: 3, size: 0.35, end_size: 0, color: "#ffd166", end_color: "#ff4a24" }
    children:
      - name: Halo
        position: [0, 0.9, 0]
        components: [{ type: particles, rate: 3, lifetime: 1, speed: 0, size: 4, end_size: 7, color: "#ff8a3040", end_color: "#ff8a3000", additive: true }]
      - { position: [0, 1.2, 2.5], components: [{ type: light, kind: point, color: "#ffc27a", intensity: 1.3, range: 14 }] }
