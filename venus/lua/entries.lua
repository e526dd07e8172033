-- Everything that Python calls, behind one function.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local clock = require("venus.base.clock")
local collector = require("venus.limits.collector")
local config = require("venus.config")
local dispatch = require("venus.behaviors.dispatch")
local hooks = require("venus.base.hooks")
local installer = require("venus.behaviors.installer")
local lifecycle = require("venus.behaviors.lifecycle")
local memory = require("venus.limits.memory")
local profile = require("venus.limits.profile")
local python = require("venus.base.python")
local sandbox = require("venus.scripts.sandbox")
local schedule = require("venus.behaviors.schedule")
local stack = require("venus.base.stack")
local teardown = require("venus.behaviors.teardown")
local wire = require("venus.base.wire")

for _, class in ipairs({
  "application", "behavior", "color", "component", "game_object", "mods", "prefab", "quaternion", "scene", "script",
  "time", "ui_object", "vector2", "vector3",
}) do
  require("venus.api." .. class)
end

require("venus.scripts.generated")

-- These take and give copies of any values.
local questions = { profile = profile.rows, set_profiling = profile.switch }
-- These take only what lupa passes as it is. Each gives a result, or false and the reason for a refusal.
local entries = { fire = dispatch.event }

-- For a part of the frame, whose own arguments come after the clock.
local function timed(part)
  return function(frame, time, delta, real_time, real_delta, ...)
    clock.frame, clock.time, clock.delta, clock.real_time, clock.real_delta = frame, time, delta, real_time, real_delta
    part(...)
  end
end

entries.clock = timed(function() end)
entries.phase = timed(dispatch.phase)

-- By account, from 1.
function questions.memory()
  local totals, list = require("venus.limits.shares").totals(memory.survey(calls.scripts)), {}
  for index in ipairs(config.accounts) do list[index] = math.floor(totals[index - 1] or 0) end
  return list
end

-- Its modules go without a report of their own.
function questions.halt_mod(account, reason)
  for _, script in ipairs(calls.scripts) do
    if script.account == account and not script.is_data then calls.halt(script, reason, not script.callbacks) end
  end
end

function questions.announce(...)
  hooks.announce(...)
end

function questions.send(...)
  hooks.send(...)
end

-- A host's handles ask these, at any depth of the stack and any size of the heap, where loading could fail.
require("venus.tools.inspect")
require("venus.tools.patching")

-- The other tools, reloading and saving are loaded on first use, so that a world that has no need of them pays nothing.
local function tool_question(name)
  local tool, question = name:match("(.*)%.(.*)")
  questions[name] = require("venus.tools." .. tool)[question]
  return questions[name]
end

function entries.ask(name, arguments, count)
  return wire.try_encode(((questions[name] or tool_question(name))(unpack(wire.decode(arguments), 1, count))))
end

function questions.reload(paths)
  return require("venus.reload.reload").take(paths)
end

function questions.comebacks()
  return require("venus.reload.reload").comebacks()
end

function questions.files_of(module, mod)
  return require("venus.scripts.scripts").files_of(module, mod)
end

entries.lend = memory.lend

function entries.saving(name, ...)
  return require("venus.saving.saving")[name](...)
end

function entries.install(slot, ...)
  installer.install(slot, installer.attachment(...))
end

-- Takes the arguments of several of those, one after another.
function entries.install_all(batch, count)
  local width = 1 + debug.getinfo(installer.attachment, "u").nparams
  for at = 1, count, width do entries.install(unpack(batch, at, at + width - 1)) end
end

function entries.attach(slot, name, params)
  local attachment = installer.attachment(name, true, params)
  attachment.has_handles = true
  local instance = installer.install(slot, attachment)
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

for _, name in ipairs(config.scripted_features) do
  ---@type Feature
  local feature = require("venus.features." .. name .. ".init")
  assert(not entries[name], "a feature cannot be named " .. name)
  entries[name] = feature.tick and timed(feature.tick)
  for key, entry in pairs(feature.entries or {}) do entries[name .. "." .. key] = entry end
  for key, question in pairs(feature.questions or {}) do questions[name .. "." .. key] = question end
  hooks.savers[#hooks.savers + 1] = feature.saving
  hooks.add(feature.hooks or {})
end
classes.publish_declared()

local engine_globals = sandbox.names()
memory.exempt_engine()

function questions.engine_globals()
  return engine_globals
end

local function end_phase()
  if alarm[0] then calls.settle() end
  collector.keep_pace()
  repeat
    while memory.evicted[1] do
      for _, instance in ipairs(memory.take_evicted()) do lifecycle.destroy(instance) end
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
