name: Player
tags: keeper
components:
  - { type: networked, predict: true, sync: [points], sync_owner: [velocity, rise, facing, footing, urge, safe_spot, speed, jump_speed] }
  - { type: kinematic_controller, radius: 0.4, height: 1.4, layer: keeper, mask: [world, shot, trigger] }
  - { type: script, script: game/player, fsm: waiting }
  - { type: script, script: game/gun, params: { assist: 7.5 } }
  - { type: script, script: game/health, params: { max: 5, grace: 1.2, flash: "#ff3355", effect: hurt } }
children:
  - name: Body
    position: [0, -0.7, 0]
    components: [{ type: mesh, model: game/keeper.glb }, { type: animator, autoplay: idle }]
    children:
      - { name: Glow, position: [0.5, 1.5, -0.8], components: [{ type: light, kind: point, color: "#ffb060", intensity: 0.9, range: 5 }] }
