# Ember Isle, a complete small game. docs/demo-game.md is its tour.
objects:
  - name: Sun
    rotation: [-42, -50, 0]
    components: [{ type: light, color: "#ffe2bd", intensity: 1.45 }]
  - name: Sea
    position: [21, 0.3, 17]
    scale: [900, 1, 900]
    components: [{ type: mesh, shape: plane, color: "#2b86a8" }]
  - { prefab: game/player, position: [21, 2.75, 29] }
  - { prefab: game/beacon, position: [21, 5, 2] }
  - name: Camera
    components:
      - { type: camera, fov: 45, near: 0.5, far: 300, background: "#7f86d8" }
      - { type: script, script: game/camera }
  - name: Island
    components:
      - type: script
        script: game/island
        params:
          legend:
            "*": game/ember
            h: game/heart
            g: game/gloom
            s: game/spitter
            n: game/nest
            T: game/tree
            P: game/pillar
            o: game/boulder
            f: game/flowers
          lift: { g: 0.6, s: 0.8, n: 0.8 }
          map: |
            .. .. .. .. .. .. .. .. 4T 5. 5. 5. 4T .. .. .. .. .. .. .. ..
            .. .. 3T 3n 3T .. .. 4T 4. 5. 5. 5. 4. 4T .. .. .. 4P 4s 4P ..
            .. 3f 3* 3. 3. 3T .. 4s 4. 5. 5. 5. 4. 4s .. .. .. 4. 4* 4. ..
            .. 3T 3. 3. 3g 3. 3. 4. 4P 4. 4. 4. 4P 4. .. 4. .. 4. 4. 4n ..
            .. 2f 3. 3. 3n 3f 3T 3. 3. 3. 3. 3f 3. 3. 3T .. .. .. .. .. ..
            .. 2T 2. 2. 2. 2. 2. 3h 3g 3. 3. 3. 3g 3f 2. .. .. .. 3h .. ..
            .. 1. 2. 2f 2g 2T 2. 2. 2. 2. 2. 2. 2. 2. 2T 1. .. .. .. .. ..
            .. .. 1. 2. 2. 2. 2. 2f 2P 2n 2. 2n 2P 2f 2. 1. .. 2T 2. 2s ..
            .. .. .. 2. 1. 2T 2. 2g 2. 2. 2. 2. 2. 2. 2. 1. .. 2f 2. 2o 1.
            .. 1o .. 1. 1. 2f 2. 2. 2f 2. 2* 2. 2. 2g 2. 2. .. 2. 2. 2* 1.
            1T 1s 1. 1. .. 1. 2o 2. 2P 2. 2. 2f 2P 2. 2T 1. .. 2g 2. 2n 1.
            1. 1. 1o 1. .. 1. 2T 2. 2. 2f 2. 2. 2. 2f 1. 1. .. 1. 2. 2T ..
            1n 1* 1. 1. .. .. 1. 2. 2. 2. 2. 2. 2o 2T 1. .. .. .. 1. 1. ..
            .. 1. 1. 1g .. .. 1. 1. 2T 2. 2. 2f 2. 1. 1. .. .. .. .. .. ..
            .. .. 1h 1. .. .. .. 1. 2f 2. 2. 2. 2T 1. .. .. .. 1. 1n 1o ..
            .. .. .. .. .. .. .. 1o 1. 2. 2. 2f 1. 1. .. 1. .. 1. 1* 1g ..
            .. .. .. .. .. .. .. .. 1. 1. 1. 1. 1. .. .. .. .. 1. 1. .. ..
    children:
      - { name: Rock, position: [0, -0.5, 0], components: [{ type: voxel_terrain, color: "#8a6470" }] }
      - { name: 1, components: [{ type: voxel_terrain, voxel_size: 0.5, color: "#ecd09a" }] }
      - { name: 2, components: [{ type: voxel_terrain, voxel_size: 0.5, color: "#6fb862" }] }
      - { name: 3, components: [{ type: voxel_terrain, voxel_size: 0.5, color: "#9bc965" }] }
      - { name: 4, components: [{ type: voxel_terrain, voxel_size: 0.5, color: "#c9b9b4" }] }
      - { name: 5, components: [{ type: voxel_terrain, voxel_size: 0.5, color: "#e6d8cc" }] }

ui:
  - name: Screen
    anchor: fill
    components: [{ type: script, script: game/ui/fit }]
    children:
      - name: Canvas
        anchor: center
        components: [{ type: script, script: game/ui/flow, fsm: title }]
        children:
          - { prefab: game/hud, name: playing }
          - prefab: game/page
            name: title
            children:
              - name: Card
                children:
                  - { name: Heading, components: [{ type: text, text: Ember Isle }] }
                  - { name: Note, components: [{ type: text, text: "Gather the embers. Light the beacon." }] }
                  - name: Buttons
                    children:
                      - prefab: game/button
                        name: Play
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:play" } }]
                      - prefab: game/button
                        name: Continue
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:continue" } }]
                      - { prefab: game/sound_button, name: Sound }
                      - prefab: game/button
                        name: Quit
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:quit" } }]
          - prefab: game/page
            name: paused
            components: [{ type: panel, color: "#231a3a70" }]
            children:
              - name: Card
                children:
                  - { name: Heading, components: [{ type: text, text: Paused }] }
                  - name: Buttons
                    children:
                      - prefab: game/button
                        name: Resume
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:play" } }]
                      - prefab: game/button
                        name: Save
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:save" } }]
                      - { prefab: game/sound_button, name: Sound }
                      - prefab: game/button
                        name: Restart
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:restart" } }]
                      - prefab: game/button
                        name: Title screen
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:title" } }]
          - prefab: game/page
            name: won
            children:
              - name: Card
                children:
                  - { name: Heading, components: [{ type: text, text: Beacon lit! }] }
                  - name: Buttons
                    children:
                      - prefab: game/button
                        name: Play again
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:restart" } }]
                      - prefab: game/button
                        name: Title screen
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:title" } }]
          - prefab: game/page
            name: lost
            components: [{ type: panel, color: "#231a3a70" }]
            children:
              - name: Card
                children:
                  - { name: Heading, components: [{ type: text, text: Lights out }] }
                  - { name: Note, components: [{ type: text, text: "The gloom has the isle, for now." }] }
                  - name: Buttons
                    children:
                      - prefab: game/button
                        name: Play again
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:restart" } }]
                      - prefab: game/button
                        name: Title screen
                        components: [{ type: script, script: game/ui/button, params: { event: "menu:title" } }]
