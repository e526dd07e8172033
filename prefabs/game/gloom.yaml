name: Gloom
tags: enemy
components:
  - { type: networked }
  - { type: dynamic_character, radius: 0.5, height: 1.1, mass: 20, layer: enemy, mask: [world, enemy, shot] }
  - { type: nav_agent, speed: 4 }
  - { type: script, script: game/gloom, fsm: lurk }
  - { type: script, script: game/health, params: { max: 3 } }
children:
  - name: Body
    position: [0, -0.55, 0]
    components: [{ type: mesh, model: game/gloom.glb }, { type: animator, autoplay: idle }]
