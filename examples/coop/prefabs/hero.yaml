position: [0, 1.015, 6]
tags: [hero]
components:
  - { type: networked, predict: true, sync_owner: [fall] }
  - { type: mesh, shape: capsule }
  - { type: kinematic_controller }
  - { type: script, script: hero }
children:
  - { name: Eye, position: [0, 9, 9], rotation: [-42, 0, 0], components: [{ type: camera }] }
