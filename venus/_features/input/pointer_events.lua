-- Delivers pointer callbacks, from a pointer or by hand.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local dispatch = require("venus.behaviors.dispatch")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

-- How many arguments each takes: the signal family none, and the other a source.
local ARGUMENTS, names = {}, {}
for _, callback in ipairs(config.callbacks) do
  if callback.pointer then ARGUMENTS[callback.name], names[#names + 1] = callback.arguments, callback.name end
end

local pointer_events = {}

---@param gesture string such as "Down"
function pointer_events.deliver(slot, gesture, source)
  local arguments = wire.encode_all(source)
  dispatch.event(slot, "OnMouse" .. gesture, arguments, 0)
  dispatch.event(slot, "OnPointer" .. gesture, arguments, 1)
end

-- For an object's `Fire`.
function pointer_events.fire(slot, callback, source)
  expect.string(1, callback)
  if not ARGUMENTS[callback] then
    callback = callback:sub(1, 80)
    local hint = python.ask("suggest", callback, table.concat(names, " "))
    blame.raise(('"%s" is not a pointer callback%s'):format(callback, hint))
  end
  if ARGUMENTS[callback] == 1 or source ~= nil then expect.string(2, source) end
  calls.prepare(true)
  dispatch.event(slot, callback, wire.encode_all(source), ARGUMENTS[callback])
  calls.checkpoint()
end

return pointer_events
