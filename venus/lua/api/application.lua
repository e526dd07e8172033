-- The Application class.
local classes = require("venus.base.classes")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")

---The run as a whole.
---@class Application
local Application = {}

---Lets the frame finish, then ends `venus run` or the host's `step` call. On a server, a call from a player's object
---ends only that player's game.
function Application.Quit()
  if not hooks.quit() then python.ask("quit") end
end

classes.publish({ name = "Application", statics = Application })
