name: Gloom
components:
  - { type: rigid_body, mass: 20, lock_rotation: true }
  - { type: collider, shape: sphere, radius: 0.55, friction: 0.3, layer: 2, mask: [0, 2, 3] }
  - { type: script, script: game/gloom, fsm: lurk }
  - { type: script, script: game/health, params: { max: 3, skin: Body/Skin } }
  - { type: script, script: game/enemy }
children:
  - name: Body
    children:
      - { name: Skin, scale: [1.25, 1.1, 1.25], components: [{ type: mesh, shape: sphere, color: "#5b3a8e" }] }
      - { name: Eye, position: [-0.22, 0.22, -0.48], scale: 0.26, components: &eye [{ type: mesh, shape: sphere, color: "#b8fff0" }] }
      - { name: Eye, position: [0.22, 0.22, -0.48], scale: 0.26, components: *eye }
      - { name: Horn, position: [-0.28, 0.4, 0], rotation: [0, 0, 25], scale: [0.3, 0.5, 0.3], components: &horn [{ type: mesh, model: game/cone.obj, color: "#2e1d52" }] }
      - { name: Horn, position: [0.28, 0.4, 0], rotation: [0, 0, -25], scale: [0.3, 0.5, 0.3], components: *horn }
