name: Player
components:
  - { type: dynamic_character, radius: 0.4, height: 1.4, layer: 1, mask: [0, 3, 4] }
  - { type: script, script: game/player, fsm: waiting }
  - { type: script, script: game/gun, params: { assist: 7.5 } }
  - { type: script, script: game/health, params: { max: 5, grace: 1.2, skin: Body/Coat, flash: "#ff3355", sound: game/hurt.wav } }
children:
  - name: Body
    children:
      - { name: Coat, position: [0, -0.7, 0], scale: [1.1, 1.4, 1.1], components: [{ type: mesh, model: game/cone.obj, color: "#fff4e0" }] }
      - { name: Head, position: [0, 0.4, 0], scale: 0.62, components: [{ type: mesh, shape: sphere, color: "#ffcfa3" }] }
      - { name: Hat, position: [0, 0.56, 0.04], rotation: [12, 0, 0], scale: [0.85, 0.7, 0.85], components: [{ type: mesh, model: game/cone.obj, color: "#e8483f" }] }
      - { name: Eye, position: [-0.12, 0.42, -0.27], scale: 0.1, components: &eye [{ type: mesh, shape: sphere, color: "#231a3a" }] }
      - { name: Eye, position: [0.12, 0.42, -0.27], scale: 0.1, components: *eye }
      - name: Lantern
        position: [0.5, 0, -0.3]
        scale: 0.5
        components:
          - { type: mesh, model: game/gem.obj, color: "#ffd166" }
          - { type: script, script: game/bob, params: { height: 0.05 } }
  - name: Compass
    components: [{ type: script, script: game/compass }]
    children:
      - { position: [0, -0.5, -1.1], rotation: [-90, 0, 0], scale: [0.4, 0.45, 0.1], components: [{ type: mesh, model: game/cone.obj, color: "#ffb02e" }] }
