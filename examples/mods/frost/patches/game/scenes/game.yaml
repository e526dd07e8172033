objects:
  - { name: Sun, components: [{ type: light, color: "#dcebff", intensity: 1.2 }] }
  - { name: Sea, components: [{ type: mesh, color: "#7fb4cf" }] }
  - name: Island
    children:
      - { name: 2, components: [{ type: voxel_terrain, color: "#e8f1f8" }] }
      - { name: 3, components: [{ type: voxel_terrain, color: "#ffffff" }] }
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
                  - { name: Heading, components: [{ type: text, text: Frost Isle }] }
                  - { name: Note, remove: true }
