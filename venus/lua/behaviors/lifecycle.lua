-- Brings each instance's callbacks in line with whether it should be running.
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local config = require("venus.config")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local objects = require("venus.base.objects")
local origin = require("venus.base.origin")
local schedule = require("venus.behaviors.schedule")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")

local should_run = instances.should_run
local FAULTS, FAULT_WINDOW = config.limits.faults, 60

local lifecycle = {
  -- What teardown has yet to do, and the script that last asked for any of it.
  teardown_due = false,
  ---@type Instance[]
  doomed = {},
  destroyer = nil,
  -- Set for the last sweep of a scene, when no behavior may start.
  sealed = false,
  -- How many times a behavior has started running.
  starts = 0,
}

function lifecycle.announce(instance, callback)
  python.ask("trace", clock.frame, callback, instance.slot, instance.group.script.path)
end

local function count_fault(instance)
  local faults = instance.faults or {}
  while faults[1] and clock.frame - faults[1] >= FAULT_WINDOW do table.remove(faults, 1) end
  faults[#faults + 1], instance.faults = clock.frame, faults
  return #faults
end

local function park_on(account, script)
  local found = {}
  for _, instance in pairs(instances.all) do
    if instance.group.script == script and origin.account_of(instance) == account then found[#found + 1] = instance end
  end
  for _, instance in ipairs(found) do instance.parked = true end
  for _, instance in ipairs(key_order.oldest_first(found)) do lifecycle.sync(instance) end
end

---@param fault Fault
function lifecycle.fault(instance, callback, fault)
  if not fault.is_surplus then
    calls.report(fault, nil, callback, instance)
    hooks.explain(fault)
  end
  local script = instance.group.script
  if fault.parks then return park_on(fault.parks, script) end
  if fault.excused or script.halted or instance.parked or not instances.exists(instance) then return end
  if count_fault(instance) >= FAULTS then
    instance.parked, instance.faults = true, nil
    python.ask("parked", script.path, instance.slot, FAULTS, FAULT_WINDOW)
    lifecycle.sync(instance)
  end
end

-- Runs a function of an instance's script, under the name `label`. Gives its result, unless it failed.
---@param instance Instance
function lifecycle.invoke(instance, label, fn, ...)
  local script = instance.group.script
  if script.halted then return nil end
  if config.trace then lifecycle.announce(instance, label) end
  local fault, result = calls.protect(script, label, fn, instance, fn, instance.self, ...)
  if not fault then return result end
  lifecycle.fault(instance, label, fault)
end

-- Runs one callback of one instance, if its script has it.
---@param instance Instance
function lifecycle.call(instance, callback, ...)
  local fn = instance.group.callbacks[callback]
  if fn then lifecycle.invoke(instance, callback, fn, ...) end
end

-- Each state changes before its callback runs, so OnEnable and OnDisable alternate whatever the callbacks do.
---@param instance Instance
function lifecycle.sync(instance)
  services.sync(instance)
  if not instances.exists(instance) then return schedule.leave(instance) end
  if instance.group.script.halted then return end
  local state, wanted = instance.state, should_run(instance)
  if state == "new" and wanted and not lifecycle.sealed then
    instance.state = "creating"
    services.sync(instance)
    lifecycle.call(instance, "OnCreate")
    instance.state = "off"
    hooks.create(instance)
    lifecycle.sync(instance)
  elseif state == "off" and wanted then
    schedule.join(instance)
    instance.state, lifecycle.starts = "on", lifecycle.starts + 1
    lifecycle.call(instance, "OnEnable")
    hooks.enable(instance)
  elseif state == "on" and not wanted then
    schedule.leave(instance)
    instance.state = "off"
    lifecycle.call(instance, "OnDisable")
  end
end

local function request_teardown()
  local frame = stack.top()
  lifecycle.teardown_due, lifecycle.destroyer = true, frame and frame.script
end

-- For objects that Python has activated, deactivated or doomed. It may add to the list.
---@param slots integer[]
function lifecycle.refresh(slots)
  if slots[1] and not objects.exists(slots[1]) then request_teardown() end
  hooks.reveal(slots)
  services.rest(slots)
  for _, slot in ipairs(slots) do
    local attached = instances.on[slot]
    for i = 1, attached and #attached or 0 do lifecycle.sync(attached[i]) end
  end
end

function lifecycle.set_enabled(instance, enabled)
  instance.enabled = enabled
  hooks.switch(instance)
  lifecycle.sync(instance)
end

function lifecycle.destroy(instance)
  if not instances.exists(instance) then return end
  table.insert(lifecycle.doomed, instance)
  instance.doomed = true
  services.sync(instance)
  schedule.leave(instance)
  request_teardown()
end

-- Whether it gets callbacks now. A callback further up the stack may have yet to get to its OnDisable.
function lifecycle.is_running(instance)
  return instance.position and should_run(instance)
end

return lifecycle
