-- Starts a behavior's machine in the state that its entry's `fsm:` names, or as soon as a reload brings that state.
local calls = require("venus.limits.calls")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local oldest_first = require("venus.base.key_order").oldest_first
local states = require("venus.features.machines.states")
local transitions = require("venus.features.machines.transitions")
local wire = require("venus.base.wire")

local NONE = {}

local first_states = {}

-- The state that an instance was to start in, and that its script lacks.
---@type table<Instance, string>
local awaited = setmetatable({}, { __mode = "k" })

local function state_of(script, name)
  return not script.halted and (script.states or NONE)[name]
end

-- Gives the state, and logs each name that is none. A patch's mistake must not cost the prefab its machine.
---@param script Script
---@param attachment Attachment
---@return State?
function first_states.choose(script, attachment)
  local found = state_of(script, attachment.state)
  if found or script.halted then return found end
  local written = attachment.earlier_states and wire.decode(attachment.earlier_states) or {}
  table.insert(written, 1, attachment)
  for index, each in ipairs(written) do
    if not each.state or state_of(script, each.state) then return each.state and state_of(script, each.state) end
    local message = states.unknown(each.state, script.path, { script })
    if index < #written then
      python.ask("warn_once", each.file, each.line, 1, "warning: the patch's fsm is ignored: " .. message)
    else
      calls.report({ message = "fsm: " .. message, frames = { each.file and { file = each.file, line = each.line } } })
    end
  end
end

-- With no state to start in, the behavior runs without a machine.
---@param instance Instance
---@param attachment Attachment
function first_states.start(instance, attachment)
  local state = first_states.choose(instance.group.script, attachment)
  if state then transitions.attach(instance, state) else awaited[instance] = attachment.state end
end

function first_states.retry()
  local waiting = {}
  for instance in pairs(awaited) do waiting[#waiting + 1] = instance end
  oldest_first(waiting)
  for _, instance in ipairs(waiting) do
    local state = state_of(instance.group.script, awaited[instance])
    if instance.machine or instance.state == "ended" or not instances.exists(instance) then
      awaited[instance] = nil
    elseif state then
      awaited[instance] = nil
      transitions.attach(instance, state)
    end
  end
end

return first_states
