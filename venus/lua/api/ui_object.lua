-- The UIObject class. The UI feature adds its rectangle and its keys.
local classes = require("venus.base.classes")

---An object of the UI tree. Getters give copies; on a stale handle they give nil, and setters do nothing.
---@class UIObject : Object
local UIObject = require("venus.api.object")("UIObject")

-- For each key whose setter may call Python, whether it does for a slot. A tween sets those in a batch instead.
---@type table<string, fun(slot: integer): boolean>
UIObject.needs_python = {}

return classes.declare(UIObject)
