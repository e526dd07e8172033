-- Finds the machine that a request from outside is for.
local instances = require("venus.base.instances")
local states = require("venus.features.machines.states")
local store = require("venus.base.store")
local transitions = require("venus.features.machines.transitions")

local NONE = {}

local nearest = {}

local function has_machine(instance, name)
  return instance.machine and (not name or (instance.group.script.states or NONE)[name])
end

local function remembers(instance)
  return instance.machine and transitions.depth(instance.machine) > 0
end

-- An object's first machine; given a name, the first with that state.
---@return Machine?
function nearest.on(slot, name)
  local instance = instances.first(slot, has_machine, name)
  return instance and instance.machine
end

-- Its first with something to pop, once the requests that are waiting have been applied.
---@return Machine?
function nearest.remembering(slot)
  local instance = instances.first(slot, remembers)
  return instance and instance.machine
end

-- Adds the scripts of an object's machines to a list.
function nearest.scripts_on(slot, scripts)
  for _, instance in ipairs(instances.on[slot] or NONE) do
    if instance.machine and not instance.doomed then scripts[#scripts + 1] = instance.group.script end
  end
  return scripts
end

-- See `hooks.request_state`.
function nearest.request(slot, verb, name, result)
  local scripts, find = {}, verb == "pop" and nearest.remembering or nearest.on
  while slot ~= 0 do
    local machine = find(slot, name)
    if machine then
      result.problem = transitions.offer(machine, verb, verb ~= "pop" and machine.instance.group.script.states[name])
      return
    end
    nearest.scripts_on(slot, scripts)
    slot = store.parent[slot]
  end
  if verb ~= "pop" then
    result.problem = states.unknown_above(name, scripts)
  elseif not scripts[1] then
    result.problem = "there is no state machine above it"
  end
end

return nearest
