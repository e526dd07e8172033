objects:
  - { name: Sun, rotation: [-55, -30, 0], components: [{ type: light }] }
  - name: Floor
    position: [0, -0.5, 0]
    scale: [18, 1, 22]
    components: [{ type: mesh, color: "#5f9455" }, { type: collider }]
  - { name: WestWall, prefab: wall, position: [-5.25, 1.25, 0], scale: [7.5, 2.5, 0.6] }
  - { name: EastWall, prefab: wall, position: [5.25, 1.25, 0], scale: [7.5, 2.5, 0.6] }
  - { name: Lobby, components: [{ type: script, script: lobby }] }

  - { name: NearPlate, prefab: plate, position: [-5, 0, 6] }
  - { name: FarPlate, prefab: plate, position: [5, 0, -6] }
  - name: Gate
    position: [0, 1.25, 0]
    scale: [3, 2.5, 0.4]
    components:
      - { type: networked }
      - { type: mesh, color: "#7a4a28" }
      - { type: collider }
      - { type: rigid_body, kind: kinematic }
      - { type: script, script: gate }
  - name: Chest
    position: [0, 0.5, -7]
    scale: [1.6, 1, 1]
    components:
      - { type: networked, sync: [opened] }
      - { type: mesh, color: "#9c3b2e" }
      - { type: collider }
      - { type: script, script: chest }

ui:
  - name: Hint
    anchor: bottom
    position: [0, -24]
    size: [600, 40]
    components:
      - { type: text, text: "Get everyone to the chest, and press E", font_size: 24, align: center }
      - { type: script, script: hint }
