# Give its script the name of an `item` in scripts/game/data/items.yaml.
components:
  - { type: networked }
  - { type: collider, shape: sphere, radius: 0.9, center: [0, 1, 0], trigger: true, layer: trigger, mask: [keeper] }
  - { type: script, script: game/pickup }
children:
  - name: Body
    position: [0, 1, 0]
    components: [{ type: mesh, model: game/heart.glb }, { type: animator, autoplay: idle }]
