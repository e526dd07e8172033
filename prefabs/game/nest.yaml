name: Nest
components: [{ type: networked }, { type: script, script: game/nest }]
children:
  - name: Body
    position: [0, -0.8, 0]
    components: [{ type: mesh, model: game/nest.glb }, { type: animator, autoplay: idle }]
