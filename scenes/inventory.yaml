# Drag and drop in a grid. Try: venus run scenes/inventory.yaml --input inputs/inventory.yaml
ui:
  - name: Bag
    position: [100, 100]
    size: [230, 230]
    components: [{ type: panel, color: "#2e3440" }, { type: stack, direction: horizontal, wrap: 2, padding: 10, spacing: 10 }]
    children:
      - name: Slot 1
        <<: &slot { tags: [slot], components: [{ type: panel, color: "#3b4252" }] }
        children:
          - name: Sword
            <<: &item
              anchor: center
              size: [80, 80]
              components: [{ type: panel, color: "#ebcb8b" }, { type: script, script: ui/item }]
      - { name: Slot 2, <<: *slot, children: [{ name: Shield, <<: *item }] }
      - { name: Slot 3, <<: *slot }
      - { name: Slot 4, <<: *slot }
