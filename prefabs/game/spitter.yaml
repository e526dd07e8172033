name: Spitter
components:
  - { type: collider, shape: sphere, radius: 0.7, layer: 2 }
  - { type: script, script: game/spitter, fsm: watch }
  - { type: script, script: game/gun, params: { shot: game/thorn, sound: game/spit.wav } }
  - { type: script, script: game/health, params: { max: 5, skin: Body/Skin } }
  - { type: script, script: game/enemy }
children:
  - { name: Root, position: [0, -0.8, 0], scale: [1.5, 0.8, 1.5], components: [{ type: mesh, model: game/cone.obj, color: "#2e1d52" }] }
  - name: Body
    children:
      - { name: Skin, position: [0, 0.2, 0], scale: [1.8, 1.7, 1.8], components: [{ type: mesh, model: game/gem.obj, color: "#c2409a" }] }
      - { name: Eye, position: [0, 0.25, -0.45], scale: 0.45, components: [{ type: mesh, shape: sphere, color: "#b8fff0" }] }
