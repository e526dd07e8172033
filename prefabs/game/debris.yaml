name: Debris
scale: 0.28
components: [{ type: mesh }, { type: script, script: game/debris }]
