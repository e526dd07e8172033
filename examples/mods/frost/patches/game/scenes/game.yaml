objects:
  - { name: Sun, components: [{ type: light, color: "#dcebff", intensity: 1.2 }] }
  - { name: Sea, components: [{ type: mesh, color: "#7fb4cf" }] }
  - { name: Land, components: [{ type: mesh, emissive: "#8c96b4" }] }
  - { name: Snowmen, components: [{ type: script, script: snowmen }] }

ui:
  - name: Screen
    children:
      - name: Canvas
        children:
          - name: title
            children:
              - name: Card
                children:
                  - { name: Heading, components: [{ type: text, key: "", text: Frost Isle }] }
                  - { name: Note, remove: true }
