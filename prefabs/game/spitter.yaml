name: Spitter
tags: enemy
components:
  - { type: networked }
  - { type: rigid_body, kind: kinematic } # As scenery, its death would have the ground round it mapped again.
  - { type: collider, shape: sphere, radius: 0.7, layer: enemy }
  - { type: script, script: game/spitter, fsm: watch }
  - { type: script, script: game/gun, params: { shot: game/thorn, effect: thorn } }
  - { type: script, script: game/health, params: { max: 5 } }
children:
  - name: Body
    position: [0, -0.8, 0]
    components: [{ type: mesh, model: game/spitter.glb }, { type: animator, autoplay: idle }]
