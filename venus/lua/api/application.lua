-- The Application class.
local classes = require("venus.base.classes")
local python = require("venus.base.python")

---The run as a whole.
---@class Application
local Application = {}

---Lets the frame finish, then ends `venus run` or the host's `step` call.
function Application.Quit()
  python.ask("quit")
end

classes.publish({ name = "Application", statics = Application })
