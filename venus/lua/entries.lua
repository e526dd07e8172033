-- Everything that Python calls, behind one function.
local alarm = require("venus.base.alarm").slots
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local collector = require("venus.limits.collector")
local contacts = require("venus.features.physics.contacts")
local dispatch = require("venus.behaviors.dispatch")
local events = require("venus.features.events.events")
local exposed = require("venus.features.hosting.exposed_api")
local extensions = require("venus.features.hosting.init")
local python = require("venus.base.python")
local inspect = require("venus.tools.inspect")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local jobs = require("venus.features.hosting.jobs")
local lifecycle = require("venus.behaviors.lifecycle")
local machines = require("venus.features.machines.tick")
local memory = require("venus.limits.memory")
local objects = require("venus.base.objects")
local pointer_events = require("venus.features.input.pointer_events")
local reload = require("venus.reload.reload")
local sandbox = require("venus.scripts.sandbox")
local schedule = require("venus.behaviors.schedule")
local stack = require("venus.base.stack")
local teardown = require("venus.behaviors.teardown")
local timers = require("venus.features.timers.timers")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

for _, class in ipairs({
  "api.application", "features.audio.api", "api.behavior", "features.rendering.api", "api.color", "features.events.api",
  "features.machines.api", "api.game_object", "features.input.api", "features.physics.api", "api.prefab",
  "features.storage.prefs_api", "api.quaternion", "features.storage.save_api", "api.scene", "api.script",
  "features.timers.api", "api.time", "api.ui_object", "api.vector2", "api.vector3",
}) do
  require("venus." .. class)
end
require("venus.api.component").publish_all()

-- These take and give copies of any values.
local questions = { reload = reload }
for _, part in ipairs({ events, extensions, require("venus.tools.checking") }) do
  for name, question in pairs(part.questions) do questions[name] = question end
end

local engine_globals = sandbox.names()

function questions.engine_globals()
  return engine_globals
end

function questions.testing(name, ...) return require("venus.tools.testing")[name](...) end

function questions.renamed(slot)
  objects.names[slot] = nil
end

function questions.behavior(slot, name)
  local instance = installer.find(slot, name)
  return instance and instance.handle
end

function questions.on_behavior(handle, question, a, b)
  local instance = instances.all[handle[types.KEY]]
  if instance then return inspect[question](instance, a, b) end
end

-- These take only what lupa passes as it is. Each gives a result, or false and the reason for a refusal.
local entries = { expose = exposed.add, fire = dispatch.event }

function entries.ask(question, arguments)
  return wire.try_encode((questions[question](unpack(wire.decode(arguments), 1, 4))))
end

-- Loaded on first use, so that a world that saves nothing pays nothing.
function entries.saving(name, ...)
  return require("venus.saving.saving")[name](...)
end

-- For a part of the frame, whose own arguments come after the clock.
local function timed(part)
  return function(frame, time, delta, real_time, real_delta, ...)
    clock.frame, clock.time, clock.delta, clock.real_time, clock.real_delta = frame, time, delta, real_time, real_delta
    part(...)
  end
end

entries.clock = timed(function() end)
entries.phase = timed(dispatch.phase)
entries.contacts = timed(contacts.deliver)
entries.pointer = timed(pointer_events.deliver)
entries.jobs = timed(jobs.deliver)
entries.machines = timed(machines.tick)
entries.timers = timed(timers.tick)

function entries.install(slot, ...)
  installer.install(slot, installer.attachment(...))
end

function entries.attach(slot, name, params)
  local instance = installer.install(slot, installer.attachment(name, true, params))
  if instance then lifecycle.sync(instance) end
  return wire.try_encode(instance and instance.handle)
end

function entries.refresh(slots)
  lifecycle.refresh(wire.slots(slots))
end

function entries.sweep(slots, last)
  lifecycle.sealed, lifecycle.teardown_due = last, true
  entries.refresh(slots)
end

local function end_phase()
  if alarm[0] then calls.settle() end
  collector.keep_pace()
  repeat
    while memory.evicted[1] do
      local script = table.remove(memory.evicted)
      for _, instance in pairs(instances.all) do
        if instance.group.script == script then lifecycle.destroy(instance) end
      end
    end
    teardown.run()
    if memory.unsettled then schedule.settle() end
  until not calls.audit_memory()
end

local function run(entry, is_phase, cap_lifted, ...)
  if cap_lifted then python.ask("arm_heap") end
  if not is_phase then return entries[entry](...) end
  stack.begin_phase()
  lifecycle.sealed = false
  local result, refusal = entries[entry](...)
  end_phase()
  return result, refusal
end

local function enter(entry, is_phase, ...)
  local depth, nesting, floor = stack.depth, stack.nesting, stack.floor
  local ok, result, refusal = xpcall(run, debug.traceback, entry, is_phase, ...)
  if ok then return refusal and "refused" or "done", refusal or result end
  local aborted = stack.aborting
  stack.restore(depth, nesting, floor)
  stack.aborting = false
  -- Only what the host passed in can be that large.
  if result == "not enough memory" and not aborted then return "refused", "the value is past the memory limit" end
  return aborted and "aborted" or "failed", tostring(result)
end

return enter
