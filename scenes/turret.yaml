# A turret that makes shots at run time, and a drone that they hit only where it slows to turn.
objects:
  - name: Drone
    position: [-5, 2, -10]
    components:
      - { type: mesh, shape: capsule }
      - { type: script, script: patrol, params: { to: [5, 2, -10], period: 4 } }

  - name: Turret
    components:
      - { type: mesh, shape: cylinder }
      - { type: script, script: turret, params: { target: /Drone, reload: 0.25 } }
