-- Attaches scripts to objects. This is the only place that injects params.
local calls = require("venus.calls")
local instances = require("venus.instances")
local objects = require("venus.objects")
local schedule = require("venus.schedule")
local scripts = require("venus.scripts")
local states = require("venus.states")
local store = require("venus.store")
local transitions = require("venus.transitions")
local wire = require("venus.wire")

local installer = {}

local GONE = "the object was destroyed"
local LARGE_PARAMS = 65536

-- Gives an instance that has not started, or nil and the reason.
---@param origin Place?
---@return Instance?, string?
function installer.attach(slot, name, enabled, origin)
  if not objects.exists(slot) then return nil, GONE end
  local script, why = scripts.for_behavior(name, origin)
  if not script then return nil, why end
  if not objects.exists(slot) then return nil, GONE end -- The chunk may have destroyed it.
  if script.callbacks.OnCollisionStay then store.stays[slot] = true end
  return instances.add(schedule.group(script, objects.is_ui(slot)), slot, enabled)
end

-- The first behavior on an object that runs a script.
---@return Instance?
function installer.find(slot, name)
  local attached = instances.on[slot]
  local script = attached and scripts.find(name)
  for i = 1, script and #attached or 0 do
    local instance = attached[i]
    if instance.group.script == script and not instance.doomed then return instance end
  end
end

local function inject(instance, params)
  if #params < LARGE_PARAMS then
    wire.decode(params, instance.self)
  else
    -- These may run into the memory limit, and are then the script's to answer for.
    local fault = calls.protect(instance.group.script, nil, nil, nil, wire.decode, params, instance.self)
    if fault then calls.report(fault) end
  end
end

-- With an unknown state, the behavior runs without a machine.
local function add_machine(instance, name, origin)
  local script = instance.group.script
  if script.halted then return end
  if script.states and script.states[name] then
    transitions.attach(instance, script.states[name])
  else
    calls.report({ message = "fsm: " .. states.unknown(name, script.path, { script }), frames = { origin } })
  end
end

-- Attaches a script with its encoded params and, given `state`, a machine that starts there.
-- Gives an instance that has not started, unless it was rejected.
function installer.install(slot, name, enabled, params, file, line, state)
  local origin = file and { file = file, line = line }
  local instance = installer.attach(slot, name, enabled, origin)
  if instance and params then inject(instance, params) end
  if instance and state then add_machine(instance, state, origin) end
  return instance
end

return installer
