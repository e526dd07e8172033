# Every widget. Try: venus play scenes/widgets.yaml
ui:
  - name: Gallery
    anchor: fill
    components: [{ type: panel, color: "#171b26" }, { type: script, script: gallery, fsm: browsing }]
    children:
      - name: Page
        anchor: center
        size: ["95%", "94%"]
        max_size: [1080, 560]
        modal: true
        components: [{ type: stack, spacing: 12, align: stretch }]
        children:
          - name: Heading
            size: [fill, auto]
            components: [{ type: text, key: gallery.title, font_size: 30, bold: true }]
          - name: Columns
            size: [fill, fill]
            components: [{ type: stack, direction: horizontal, spacing: 16 }]
            children:
              - name: Settings
                <<: &card
                  size: [fill, fill]
                  components:
                    - { type: panel, color: "#212736", corner_radius: 14 }
                    - { type: stack, padding: 16, spacing: 8 }
                children:
                  - name: Caption
                    size: &row [fill, auto]
                    components: [{ <<: &caption { type: text, color: "#98a3bd" }, key: gallery.settings }]
                  - name: Name
                    size: *row
                    components: [{ type: text_field, key: gallery.name, max_length: 40 }]
                  - name: Language
                    size: *row
                    components: [{ type: dropdown, options: [en, de], key: gallery.languages }]
                  - name: Music
                    size: *row
                    components:
                      - { type: toggle, key: gallery.music, value: true }
                      - { type: tooltip, key: gallery.music_tip }
                  - { name: Hints, size: *row, components: [{ type: toggle, key: gallery.hints }] }
                  - { name: Caption, size: *row, components: [{ <<: *caption, key: gallery.volume }] }
                  - { name: Volume, size: *row, components: [{ type: slider, value: 0.6 }] }
                  - { name: Meter, size: *row, components: [{ type: progress, value: 0.6 }] }

              - name: Levels
                <<: *card
                children:
                  - { name: Caption, size: *row, components: [{ <<: *caption, key: gallery.levels }] }
                  - name: List
                    size: [fill, fill]
                    components: [{ type: scroll }]
                    children:
                      - name: Rows
                        size: *row
                        margin: [0, 0, 14, 0]
                        components: [{ type: stack, spacing: 6 }]

              - name: Bag
                <<: *card
                children:
                  - { name: Caption, size: *row, components: [{ <<: *caption, key: gallery.bag }] }
                  - name: Slots
                    size: [auto, auto]
                    components: [{ type: stack, direction: horizontal, wrap: 3, spacing: 8 }]
                    children:
                      - name: Slot 1
                        <<: &slot
                          size: [52, 52]
                          components: [{ type: panel, color: "#141822", corner_radius: 8 }, { type: drop_target }]
                        children:
                          - name: Ruby
                            <<: &gem { anchor: center, size: [38, 38] }
                            components:
                              - { type: panel, color: "#e5646e", corner_radius: 8 }
                              - { type: draggable }
                              - { type: tooltip, key: gallery.gem_tip }
                      - name: Slot 2
                        <<: *slot
                        children:
                          - name: Topaz
                            <<: *gem
                            components: [{ type: panel, color: "#f0c05a", corner_radius: 8 }, { type: draggable }]
                      - { name: Slot 3, <<: *slot }
                      - { name: Slot 4, <<: *slot }
                      - { name: Slot 5, <<: *slot }
                      - { name: Slot 6, <<: *slot }
                  - { name: Gap, size: [fill, fill] }
                  - { name: Sell, size: *row, components: [{ type: button, key: gallery.sell, enabled: false }] }
                  - { name: Leave, size: *row, components: [{ type: button, key: gallery.leave, push: asking }] }
          - { name: Status, size: [fill, 20], components: [{ <<: *caption, key: gallery.help }] }

      - name: Shade
        anchor: fill
        shown_in: [asking]
        modal: true
        components: [{ type: panel, color: "#000000a0" }]
        children:
          - name: Dialog
            anchor: center
            size: [400, auto]
            components: [{ type: panel, color: "#212736", corner_radius: 14 }, { type: stack, padding: 22, spacing: 12 }]
            children:
              - name: Question
                size: *row
                margin: [0, 0, 0, 8]
                components: [{ type: text, key: gallery.question, font_size: 20, wrap: true }]
              - { name: Stay, size: *row, components: [{ type: button, key: gallery.stay, pop: true }] }
              - { name: Quit, size: *row, components: [{ type: button, key: gallery.quit }] }
