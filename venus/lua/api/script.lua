local blame = require("venus.blame")
local classes = require("venus.classes")
local expect = require("venus.expect")
local sandbox = require("venus.sandbox")

local class = { name = "Script" }

---@param script Script
local function statics_of(script)
  ---@class ScriptClass
  local Script = {}

  ---Sets when this script's instances run within each phase: lower first, and 0 by default. Call it at file scope.
  ---@param order number
  function Script.Order(order)
    expect.finite(1, order)
    if not script.loading then blame.raise("call it at file scope, not in a callback") end
    script.order = order
  end

  return Script
end

-- Each sandbox replaces these with its own. They are here for the names in a "did you mean".
class.statics = statics_of({})
classes.publish(class)

function sandbox.bound.Script(script)
  local statics = statics_of(script)
  for key, fn in pairs(statics) do classes.register(class, "static", key, fn) end
  return setmetatable(statics, class.metatable)
end
