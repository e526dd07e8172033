# A guard on a state machine: it patrols, chases the player when it comes near, and goes back when it gets away.
# Try: venus run scenes/guard.yaml --input inputs/guard.yaml --frames 420
objects:
  - name: Player
    position: [3, 1, 3]
    components:
      - { type: mesh, shape: capsule, color: "#3388ff" }
      - { type: script, script: player }

  - name: Guard
    position: [-4, 1, 0]
    components:
      - { type: mesh, shape: capsule, color: "#dd3333" }
      - type: script
        script: guard
        fsm: patrol
        params:
          target: /Player
          route: [[4, 1, 0], [4, 1, -6], [-4, 1, -6], [-4, 1, 0]]
