-- Has a name of the engine's give way to the host's, before any script loads. `reserved.py` lists those that never do.
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local sandbox = require("venus.scripts.sandbox")
local types = require("venus.base.types")

local hiding = {}

-- Other calls may still give values of its class. They work as ever, and go by "venus.Name" in messages and saves.
function hiding.hide(name)
  local other = "venus." .. name
  classes.all[name], sandbox.bound[name], sandbox.functions[name] = nil, nil, nil
  sandbox.additions = sandbox.additions + 1
  for _, class in pairs(expect.classes) do
    if class.name == name then class.name = other end
  end
  types.rename(name, other)
  component.rename(name, other)
end

return hiding
