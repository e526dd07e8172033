name: Spark
components:
  - { type: networked }
  - { type: rigid_body, mass: 0.01, gravity_scale: 0, ccd: true, collision_events: true }
  - { type: collider, shape: sphere, radius: 0.22, layer: shot, mask: [world, enemy] }
  - { type: mesh, model: game/spark.glb }
  - { type: particles, rate: 140, lifetime: 0.25, speed: 0.4, spread: 180, size: 0.42, end_size: 0, color: "#ff9a3c", additive: true }
  - { type: script, script: game/shot }
