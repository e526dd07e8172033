objects:
  - { name: Sun, components: [{ type: light, color: "#dcebff", intensity: 1.2 }] }
  - { name: Sea, components: [{ type: mesh, emissive: "#3c5064" }] }
  - { name: Land, components: [{ type: mesh, color: "#dcd8ff", emissive: "#8c9cbc" }] }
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
