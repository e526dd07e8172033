-- Everything that Python calls, behind one function.
local alarm = require("venus.alarm").slots
local calls = require("venus.calls")
local clock = require("venus.clock")
local collector = require("venus.collector")
local contacts = require("venus.contacts")
local dispatch = require("venus.dispatch")
local events = require("venus.events")
local exposed = require("venus.api.exposed")
local extensions = require("venus.extensions")
local host = require("venus.host")
local inspect = require("venus.inspect")
local installer = require("venus.installer")
local instances = require("venus.instances")
local jobs = require("venus.jobs")
local lifecycle = require("venus.lifecycle")
local machines = require("venus.machines")
local memory = require("venus.memory")
local objects = require("venus.objects")
local pointer_events = require("venus.pointer_events")
local reload = require("venus.reload")
local sandbox = require("venus.sandbox")
local schedule = require("venus.schedule")
local stack = require("venus.stack")
local teardown = require("venus.teardown")
local timers = require("venus.timers")
local types = require("venus.types")
local wire = require("venus.wire")

for _, class in ipairs({
  "application", "audio", "behavior", "camera", "color", "events", "fsm", "game_object", "input", "physics", "prefab",
  "prefs", "quaternion", "save", "scene", "script", "task", "time", "ui_object", "vector2", "vector3",
}) do
  require("venus.api." .. class)
end
require("venus.api.component").publish_all()

-- These take and give copies of any values.
local questions = { reload = reload }
for _, part in ipairs({ events, extensions, require("venus.checking") }) do
  for name, question in pairs(part.questions) do questions[name] = question end
end

local engine_globals = sandbox.names()

function questions.engine_globals()
  return engine_globals
end

function questions.testing(name, ...) return require("venus.testing")[name](...) end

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
  return require("venus.saving")[name](...)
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
  installer.install(slot, installer.order(...))
end

function entries.attach(slot, name, params)
  local instance = installer.install(slot, installer.order(name, true, params))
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
  if cap_lifted then host.ask("arm_heap") end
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
