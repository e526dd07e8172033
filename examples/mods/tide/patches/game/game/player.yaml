components: [{ type: script, script: wings }]
