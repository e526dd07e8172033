local classes = require("venus.classes")

---@class Input
local Input = require("venus.api.pointer")

classes.publish({ name = "Input", statics = Input })
