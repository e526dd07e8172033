-- Plugs state machines into the engine.
require("venus.features.machines.api")
require("venus.features.machines.shown_in_api")
local calls = require("venus.limits.calls")
local first_states = require("venus.features.machines.first_states")
local gates = require("venus.features.machines.gates")
local instances = require("venus.base.instances")
local nearest = require("venus.features.machines.nearest")
local rerun = require("venus.features.machines.rerun")
local rows = require("venus.features.machines.rows")
local states = require("venus.features.machines.states")
local tick = require("venus.features.machines.tick")
local transitions = require("venus.features.machines.transitions")
local types = require("venus.base.types")

local NONE, REQUEST_BYTES = {}, 170

---@class Instance
---@field machine Machine?

---@class Script
---@field states table<string, State>? set with `callbacks`, if it has any

local function on_machine(act)
  return function(instance)
    if instance.machine then act(instance.machine) end
  end
end

local hooks = {
  join = on_machine(rows.join),
  leave = on_machine(rows.leave),
  enable = on_machine(transitions.enter),
  teardown = on_machine(transitions.finish),
  reload = on_machine(transitions.rebind),
  retry = first_states.retry,
  reveal = gates.reveal,
  request_state = nearest.request,
  put_state = transitions.impose,
  rerun = rerun,
}

function hooks.get_state(instance, may_be_rerun)
  local machine = instance.machine
  if machine and may_be_rerun and not machine.visits then machine.visits = {} end
  return machine and machine.state.name
end

function hooks.admit(script)
  script.states = states.capture(script.value)
end

function hooks.attach(instance, attachment)
  if attachment.state then first_states.start(instance, attachment) end
end

function hooks.check(script, attachment)
  if attachment.state then first_states.choose(script, attachment) end
end

function hooks.remove(instance)
  if not instance.machine then return end
  gates.unsettle(instance)
  instance.machine.handle[types.KEY] = 0
  instance.machine, instance.extra_bytes = nil, instance.extra_bytes - rows.MACHINE_BYTES
end

function hooks.settle(group)
  if group.legs.machines then rows.settle(group.legs.machines) end
end

function hooks.rebind(group)
  local leg = group.legs.machines
  if leg then leg.script, leg.loops = group.script, {} end
end

function hooks.roots(claim)
  for _, script in ipairs(calls.scripts) do claim(script, nil, 0, script.states) end
  for _, instance in pairs(instances.all) do
    local machine, script = instance.machine, instance.group.script
    if machine then
      claim(script, nil, 0, machine.data)
      for _, visit in pairs(machine.visits or NONE) do claim(script, nil, REQUEST_BYTES, visit.data) end
      for _, request in ipairs(machine.queue or NONE) do claim(script, nil, REQUEST_BYTES, request.data) end
      for _, left in ipairs(machine.history or NONE) do claim(script, nil, REQUEST_BYTES, left.data) end
    end
  end
end

function hooks.relink(replace)
  for _, instance in pairs(instances.all) do
    local machine = instance.machine
    if machine then
      machine.data = replace(machine.data)
      for _, request in ipairs(machine.queue or NONE) do request.data = replace(request.data) end
      for _, left in ipairs(machine.history or NONE) do left.data = replace(left.data) end
    end
  end
end

function hooks.release(script, strip)
  for _, instance in pairs(instances.all) do
    if instance.machine and instance.group.script == script then rows.release(instance.machine) end
  end
  for _, state in pairs(script.states or NONE) do
    for key in pairs(state.labels) do strip(state[key]) end
  end
end

return { tick = tick, hooks = hooks, saving = function() return require("venus.features.machines.saving") end }
