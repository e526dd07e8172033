# A menu with a settings page, and a dialog that can refuse to close.
# Try: venus run scenes/menu.yaml --input inputs/menu.yaml
ui:
  - name: Menu
    anchor: center
    size: [300, 200]
    components: [{ type: script, script: ui/menu, fsm: main }]
    children:
      - name: main
        <<: &page
          anchor: fill
          active: false
          components: [{ type: panel, color: "#2e3440" }, { type: stack, padding: 20, spacing: 20 }]
        children:
          - name: Settings
            size: &row [260, 50]
            components:
              - { type: panel }
              - { type: text, text: Settings }
              - { type: script, script: ui/button, fsm: idle, params: { menu: /Menu, opens: settings } }
          - name: Terms
            size: *row
            components:
              - { type: panel }
              - { type: text, text: Terms }
              - { type: script, script: ui/button, fsm: idle, params: { menu: /Menu, opens: terms } }

      - name: settings
        <<: *page
        children:
          - name: Music
            size: *row
            components: [{ type: text }, { type: script, script: ui/checkbox, params: { label: Music, ticked: true } }]
          - &back
            name: Back
            size: *row
            components:
              - { type: panel }
              - { type: text, text: Back }
              - { type: script, script: ui/button, fsm: idle, params: { menu: /Menu, opens: main } }

      - name: terms
        <<: *page
        children:
          - name: Agree
            size: *row
            components: [{ type: text }, { type: script, script: ui/checkbox, params: { label: I agree } }]
          - *back
