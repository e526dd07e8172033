# Every screen. scripts/game/ui/flow.lua has a state for each, and acts on some buttons by their names.
anchor: center
components:
  - { type: script, script: game/ui/flow, fsm: title }
  - { type: script, script: game/ui/settings }
children:
  - { prefab: game/ui/hud, name: HUD }

  - prefab: game/ui/page
    name: title
    shown_in: title
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.title.heading }] }
          - { name: Note, components: [{ type: text, key: game.title.note }] }
          - name: Buttons
            children:
              - { name: Play, size: &row [fill, auto], components: [{ type: button, style: ember, key: game.menu.play, request: intro }] }
              - { name: Continue, size: *row, components: [{ type: button, style: ember, key: game.menu.continue }] }
              - { name: Settings, size: *row, components: [{ type: button, style: ember, key: game.menu.settings, push: settings }] }
              - { name: Quit, size: *row, components: [{ type: button, style: ember, key: game.menu.quit }] }

  - name: intro
    shown_in: intro
    anchor: fill
    modal: true
    components: [{ type: script, script: game/ui/intro }]
    children:
      - { anchor: top, size: [fill, 70], components: &bar [{ type: panel, color: "#140e24" }] }
      - name: Bar
        anchor: bottom
        size: [fill, 110]
        components: *bar
        children:
          - name: Caption
            anchor: fill
            opacity: 0
            components: [{ type: text, font_size: 26, align: center, valign: center, wrap: true, color: "#fff4e0" }]
      - name: Skip
        anchor: top_right
        position: [-20, 12]
        size: [auto, auto]
        components: [{ type: button, style: ember, key: game.menu.skip, request: playing }]

  - prefab: game/ui/page
    name: paused
    shown_in: paused
    components: &dim [{ type: panel, color: "#231a3a70" }]
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.paused.heading }] }
          - { name: Note, components: [{ type: text, key: game.paused.note }] }
          - name: Buttons
            children:
              - { name: Resume, size: *row, components: [{ type: button, style: ember, key: game.menu.resume, request: playing }] }
              - { name: Save, tags: offline, size: *row, components: [{ type: button, style: ember, key: game.menu.save }] }
              - { name: Settings, size: *row, components: [{ type: button, style: ember, key: game.menu.settings, push: settings }] }
              - { name: Restart, size: *row, components: [{ type: button, style: ember, key: game.menu.restart }] }
              - { name: Title, tags: offline, size: *row, components: [{ type: button, style: ember, key: game.menu.title }] }
              - { name: Quit, size: *row, components: [{ type: button, style: ember, key: game.menu.quit }] }

  - prefab: game/ui/page
    name: settings
    shown_in: settings
    components: *dim
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.settings.heading }] }
          - { name: Note, remove: true }
          - name: Buttons
            children:
              - { name: Sound, size: *row, components: [{ type: toggle, style: ember, key: game.settings.sound, pref: sound, value: true }] }
              - { name: Label, size: *row, components: [{ <<: &caption { type: text, font_size: 19, color: "#fff4e0" }, key: game.settings.effects }] }
              - { name: Effects, size: *row, components: [{ type: slider, style: ember, pref: effects_volume, value: 1 }] }
              - { name: Label, size: *row, components: [{ <<: *caption, key: game.settings.ambience }] }
              - { name: Ambience, size: *row, components: [{ type: slider, style: ember, pref: ambience_volume, value: 0.6 }] }
              - { name: Language, size: *row, components: [{ type: dropdown, style: ember, options: [en], key: game.languages }] }
              - { name: Fullscreen, size: *row, components: [{ type: toggle, style: ember, key: game.settings.fullscreen, pref: fullscreen }] }
              - { name: Controls, size: *row, components: [{ type: button, style: ember, key: game.menu.controls, push: controls }] }
              - { name: Back, size: *row, components: [{ type: button, style: ember, key: game.menu.back, pop: true }] }

  - prefab: game/ui/page
    name: controls
    shown_in: controls
    components: *dim
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.controls.heading }] }
          - { name: Note, remove: true }
          - name: Buttons
            components: [{ type: script, script: game/ui/controls }]
            children:
              - { name: up, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: down, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: left, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: right, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: jump, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: fire, tags: control, size: *row, components: [{ type: button, style: ember }] }
              - { name: Reset, size: *row, components: [{ type: button, style: ember, key: game.menu.reset }] }
              - { name: Back, size: *row, components: [{ type: button, style: ember, key: game.menu.back, pop: true }] }

  - prefab: game/ui/page
    name: won
    shown_in: won
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.won.heading }] }
          - name: Buttons
            children:
              - { name: Restart, size: *row, components: [{ type: button, style: ember, key: game.menu.again }] }
              - { name: Title, tags: offline, size: *row, components: [{ type: button, style: ember, key: game.menu.title }] }
              - { name: Quit, size: *row, components: [{ type: button, style: ember, key: game.menu.quit }] }

  - prefab: game/ui/page
    name: lost
    shown_in: lost
    components: *dim
    children:
      - name: Card
        children:
          - { name: Heading, components: [{ type: text, key: game.lost.heading }] }
          - { name: Note, components: [{ type: text, key: game.lost.note }] }
          - name: Buttons
            children:
              - { name: Restart, size: *row, components: [{ type: button, style: ember, key: game.menu.again }] }
              - { name: Title, tags: offline, size: *row, components: [{ type: button, style: ember, key: game.menu.title }] }
              - { name: Quit, size: *row, components: [{ type: button, style: ember, key: game.menu.quit }] }
