-- The UIObject class. The UI feature adds its rectangle and its keys.
local classes = require("venus.base.classes")

---An object of the UI tree. Getters give copies; on a stale handle they give nil, and setters do nothing.
---@class UIObject : Object
local UIObject = require("venus.api.object")("UIObject")

return classes.declare(UIObject)
