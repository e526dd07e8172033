---An object of the UI tree.
---@class UIObject : Object

require("venus.classes").publish(require("venus.api.object")("UIObject"))
