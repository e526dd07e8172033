# A shooter sends "hit" to one target at a time, and hears the "fell" that any target emits.
objects:
  - name: Can
    position: [-1, 0, -5]
    tags: [target]
    components:
      - { type: mesh, shape: cylinder }
      - { type: script, script: target, params: { health: 1, points: 10 } }

  - name: Barrel
    position: [1, 0, -5]
    tags: [target]
    components:
      - { type: mesh, shape: cylinder }
      - { type: script, script: target, params: { health: 3, points: 25 } }

  - name: Shooter
    components:
      - { type: script, script: shooter }
