prefab: game/button
components:
  - { type: script, script: game/ui/button, params: { event: "menu:sound" } }
  - { type: script, script: game/ui/sound_label }
