# One button. Try: venus run scenes/button.yaml --input inputs/button.yaml --trace
ui:
  - name: Play
    anchor: center
    size: [200, 60]
    components:
      - { type: panel, corner_radius: 8 }
      - { type: text, text: Play, align: center }
      - { type: script, script: ui/button, fsm: idle }
