# Try: venus run scenes/text_field.yaml --input inputs/text_field.yaml
ui:
  - name: Name
    anchor: center
    size: [300, 40]
    components: [{ type: panel, color: "#2e3440" }, { type: text }, { type: script, script: ui/text_field }]
