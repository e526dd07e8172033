# Ember Isle, a complete small game. docs/demo-game.md is its tour.
objects:
  - { name: Sun, rotation: [-30, -62, 0], components: [{ type: light, color: "#ffc596", intensity: 1.3 }] }
  - { name: Moon, rotation: [-55, 50, 0], components: [{ type: light, color: "#7880ff", intensity: 0.5 }] }
  - { name: Land, components: [{ type: mesh, model: game/island.glb }] }
  - { name: Sea, components: [{ type: mesh, model: game/sea.glb }] }
  - { name: Surf, components: [{ type: mesh, model: game/surf.glb }, { type: animator, autoplay: idle }] }
  - { name: Sky, position: [21, 0, 17], components: [{ type: mesh, model: game/sky.glb }] }
  - { prefab: game/beacon, position: [21, 5, 2] }
  - { prefab: game/yard, position: [21, 5, 3] }
  - name: Views
    children:
      - { name: Title, position: [-3, 16, 53], rotation: [-15, -19, 0] }
      - { name: Finale, position: [24, 13, 17], rotation: [-15, 19, 0] }
      - name: Intro
        children:
          - { name: beacon, position: [26, 11, 17], rotation: [-11, 18, 0] }
          - { name: embers, position: [19, 7, 28], rotation: [-24, -12, 0] }
          - { name: keeper, position: [23, 5, 23], rotation: [-20, 162, 0] }
  - name: Fireflies
    position: [21, 2.5, 17]
    components:
      - { type: particles, rate: 5, lifetime: 14, speed: 1.3, spread: 180, size: 0.2, end_size: 0.1, color: "#ffe98c", end_color: "#c8ff8c00", additive: true }
  - name: Ambience
    components: [{ type: audio_source, clip: game/ambience, loop: true, autoplay: true, bus: ambience }]
  - name: Effects
    components:
      - { type: particles, rate: 0, lifetime: 0.6, speed: 5, spread: 110, gravity: [0, -12, 0], size: 0.6, end_size: 0, image: game/star.png }
      - { type: script, script: game/effects }
  - name: Compass
    components: [{ type: script, script: game/compass }]
    children: [{ name: Arrow, position: [0, -0.55, -1.2], components: [{ type: mesh, model: game/arrow.glb }] }]
  - name: Camera
    components:
      - { type: camera, fov: 45, near: 0.5, far: 4000, background: "#8a78d0" }
      - { type: script, script: game/camera }
  - name: Island
    components:
      # Only for walking on. After a change to the heights, run assets/make_game_assets.py to make the Land fit.
      - { type: voxel_terrain, color: "#00000000" }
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
            A: game/maple
            P: game/pillar
            R: game/ruin
            o: game/boulder
            f: game/flowers
            m: game/mushrooms
          lift: { g: 0.6, s: 0.8, n: 0.8 }
          map: |
            .. .. .. .. .. .. .. .. 4T 5. 5. 5. 4A .. .. .. .. .. .. .. ..
            .. .. 3A 3n 3T .. .. 4T 4. 5. 5. 5. 4. 4T .. .. .. 4P 4s 4R ..
            .. 3f 3* 3. 3. 3T .. 4s 4. 5. 5. 5. 4. 4s .. .. .. 4. 4* 4. ..
            .. 3T 3. 3. 3g 3. 3. 4. 4P 4. 4. 4. 4P 4. .. 4. .. 4. 4. 4n ..
            .. 2m 3. 3. 3n 3f 3T 3. 3. 3. 3. 3f 3. 3. 3A .. .. .. .. .. ..
            .. 2A 2. 2. 2. 2. 2. 3h 3g 3. 3. 3. 3g 3f 2. .. .. .. 3h .. ..
            .. 1. 2. 2m 2g 2T 2. 2. 2. 2. 2. 2. 2. 2. 2T 1. .. .. .. .. ..
            .. .. 1. 2. 2. 2. 2. 2m 2P 2n 2. 2n 2P 2m 2. 1. .. 2A 2. 2s ..
            .. .. .. 2. 1. 2T 2. 2g 2. 2. 2. 2. 2. 2. 2. 1. .. 2m 2. 2o 1.
            .. 1o .. 1. 1. 2f 2. 2. 2f 2. 2* 2. 2. 2g 2. 2. .. 2. 2. 2* 1.
            1T 1s 1. 1. .. 1. 2o 2. 2P 2. 2. 2f 2R 2. 2A 1. .. 2g 2. 2n 1.
            1. 1. 1o 1. .. 1. 2T 2. 2. 2f 2. 2. 2. 2f 1. 1. .. 1. 2. 2A ..
            1n 1* 1. 1. .. .. 1. 2. 2. 2. 2. 2. 2o 2T 1. .. .. .. 1. 1. ..
            .. 1. 1. 1g .. .. 1. 1. 2A 2. 2. 2f 2. 1. 1. .. .. .. .. .. ..
            .. .. 1h 1. .. .. .. 1. 2m 2. 2. 2. 2T 1. .. .. .. 1. 1n 1o ..
            .. .. .. .. .. .. .. 1o 1. 2. 2. 2f 1. 1. .. 1. .. 1. 1* 1g ..
            .. .. .. .. .. .. .. .. 1. 1. 1. 1. 1. .. .. .. .. 1. 1. .. ..
  - name: Rules
    position: [21, 2.75, 29]
    components: [{ type: networked, sync: [embers, needed, outcome, seconds] }, { type: script, script: game/rules }]

ui:
  - name: Screen
    anchor: fill
    components: [{ type: script, script: game/ui/fit }]
    children: [{ prefab: game/ui/screens, name: Canvas }]
