-- The one point at which doomed objects and behaviors end: after a phase.
-- Every step is safe to repeat, so a teardown that Ctrl-C cuts short is finished by the next.
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local schedule = require("venus.behaviors.schedule")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")
local wire = require("venus.base.wire")

local teardown = {}

-- Those on the objects, and the first so many that were destroyed by themselves.
local function victims_of(slots, lone)
  local victims = {}
  for _, slot in ipairs(slots) do
    local attached = instances.on[slot]
    for i = 1, attached and #attached or 0 do victims[#victims + 1] = attached[i] end
  end
  for i = 1, lone do victims[#victims + 1] = lifecycle.doomed[i] end
  return victims
end

local function round()
  local packed = python.ask("doomed")
  local slots, lone = wire.slots(packed), #lifecycle.doomed
  local victims = victims_of(slots, lone)
  for _, instance in ipairs(victims) do
    if instance.state == "on" then
      schedule.leave(instance)
      instance.state = "off"
      lifecycle.call(instance, "OnDisable")
    end
  end
  for _, instance in ipairs(victims) do hooks.teardown(instance) end
  for _, instance in ipairs(victims) do
    if instance.state ~= "new" and instance.state ~= "ended" then
      instance.state = "ended"
      lifecycle.call(instance, "OnDestroy")
    end
  end
  if instances.has_stand_ins then victims = victims_of(slots, lone) end -- Those callbacks may have attached more.
  -- Only now, so that to every OnDestroy a behavior that never started still has no `self`.
  for _, instance in ipairs(victims) do
    instance.state = "ended"
    services.cancel_all(instance)
  end
  instances.remove(victims)
  lifecycle.doomed = table.move(lifecycle.doomed, lone + 1, #lifecycle.doomed, 1, {})
  for _, slot in ipairs(slots) do objects.forget(slot) end
  python.ask("release", packed)
  lifecycle.refresh({}) -- A machine that has ended shows nothing any more.
  return #slots + lone > 0
end

function teardown.run()
  if not lifecycle.teardown_due then return end
  -- Teardown callbacks may destroy more. A script that keeps that up is stopped by its phase time.
  while round() do stack.sponsor(lifecycle.destroyer) end
  lifecycle.teardown_due = false
end

return teardown
