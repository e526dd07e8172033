local classes = require("venus.classes")
local host = require("venus.host")

---The run as a whole.
---@class Application
local Application = {}

---Lets the frame finish, then ends `venus run` or the host's `step` call.
function Application.Quit()
  host.ask("quit")
end

classes.publish({ name = "Application", statics = Application })
