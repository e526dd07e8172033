local classes = require("venus.classes")
local host = require("venus.host")

---@class Application
local Application = {}

---Ends the run after this frame.
function Application.Quit()
  host.ask("quit")
end

classes.publish({ name = "Application", statics = Application })
