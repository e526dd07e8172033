# A launch, written from top to bottom as one task, with a timer that reports the height.
objects:
  - name: Rocket
    components:
      - { type: mesh, shape: capsule }
      - { type: script, script: rocket, params: { countdown: 3, orbit: 17 } }
