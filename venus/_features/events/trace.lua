-- Lists each event for `--trace`, ahead of its listeners. It is loaded only then.
local channels = require("venus.behaviors.channels")
local clock = require("venus.base.clock")
local python = require("venus.base.python")

local trace = {}

-- Those that it is about to reach: on the objects in `slots`, or else anywhere.
local function count(name, slots, with_host)
  local channel, heard = channels.named[name], 0
  for row = 1, channel and #channel.selves or 0 do
    local member = channel.selves[row] and channel.members[row]
    local instance = member and member.instance
    if instance and not instance.group.script.halted and (not slots or slots[instance.slot])
      or member and not instance and with_host then
      heard = heard + 1
    end
  end
  return heard
end

function trace.emit(name)
  python.ask("trace_event", clock.frame, name, count(name, nil, true), nil)
end

function trace.send(slot, name)
  python.ask("trace_event", clock.frame, name, count(name, { [slot] = true }, false), slot)
end

-- One of the engine's, which is left out unless it is heard.
---@param lineage integer[]? the objects that it goes to
function trace.announce(name, lineage)
  local slots = lineage and {}
  for _, slot in ipairs(lineage or {}) do slots[slot] = true end
  local heard = count(name, slots, true)
  if heard > 0 then python.ask("trace_event", clock.frame, name, heard, lineage and lineage[1]) end
end

return trace
