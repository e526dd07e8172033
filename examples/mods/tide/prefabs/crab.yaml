# A variant of the gloom: slower and tougher, with a shorter warning.
prefab: "game:game/gloom"
name: Crab
components:
  - { type: nav_agent, speed: 2.5 }
  - { type: script, script: "game:game/gloom", params: { warning: 0.3 } }
  - { type: script, script: "game:game/health", params: { max: 6 } }
children: [{ name: Body, components: [{ type: mesh, model: crab.glb }] }]
