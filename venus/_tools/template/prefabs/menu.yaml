# yaml-language-server: $schema=../types/prefab.schema.json
# Each page is shown in one state of scripts/menu.lua, and the buttons move between them.
name: Menu
anchor: fill
components: [{ type: script, script: menu, fsm: playing }]
children:
  - name: Open
    shown_in: [playing]
    anchor: top_right
    margin: 16
    size: [auto, auto]
    components: [{ type: button, label: Menu, push: paused }]

  - name: Paused
    shown_in: [paused]
    <<: &page
      modal: true
      anchor: center
      size: [360, auto]
      components: [{ type: panel, color: "#1c2230f0", corner_radius: 14 }, { type: stack, padding: 22, spacing: 10 }]
    children:
      - { name: Title, size: &row [fill, auto], components: [{ type: text, text: Paused, font_size: 26, bold: true }] }
      - { name: Resume, size: *row, components: [{ type: button, label: Resume, pop: true }] }
      - { name: Settings, size: *row, components: [{ type: button, label: Settings, push: settings }] }
      - { name: Quit, size: *row, components: [{ type: button, label: Quit }] }

  - name: Options
    shown_in: [settings, rebinding]
    <<: *page
    children:
      - { name: Title, size: *row, components: [{ type: text, text: Settings, font_size: 26, bold: true }] }
      - { name: Caption, size: *row, components: [{ type: text, text: Game speed, color: "#98a3bd" }] }
      - { name: Speed, size: *row, components: [{ type: slider, pref: speed, value: 1, max: 3, step: 0.25 }] }
      - { name: Hints, size: *row, components: [{ type: toggle, label: Show the hint, pref: hints, value: true }] }
      - { name: Key, size: *row, components: [{ type: button, push: rebinding }] }
      - { name: Back, size: *row, components: [{ type: button, label: Back, pop: true }] }
