# yaml-language-server: $schema=../types/prefab.schema.json
name: Block
components:
  - { type: mesh, shape: cube, color: "#e8a33d" }
  - { type: script, script: spin }
