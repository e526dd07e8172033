-- Runs a phase: one callback on every running instance, script by script.
local config = require("venus.config")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local moves = require("venus.behaviors.moves")
local profile = require("venus.limits.profile")
local run_phase = require("venus.behaviors.phase_runner")
local schedule = require("venus.behaviors.schedule")
local wire = require("venus.base.wire")

local SCENE, UI = config.kinds.SCENE, config.kinds.UI

local dispatch = {}

---@param run Run
local function report(run, row, callback, fault)
  lifecycle.fault(run.instances[row], callback, fault)
end

---@param runs Run[]
local function run_all(runs, callback)
  run_phase(runs[1], callback, report)
end

-- Each script under a protected call of its own, which the profile times.
---@param runs Run[]
local function run_profiled(runs, callback)
  for _, run in ipairs(runs) do
    local count = 0
    for i = 1, run.script.halted and 0 or run.ready do
      if run.selves[i] and (not run.due or run.due[i]) then count = count + 1 end
    end
    if count > 0 then
      local alone = {}
      for key, value in pairs(run) do alone[key] = key ~= "next" and value end
      profile.count(run.script, callback, count)
      run_phase(alone, callback, report)
    end
  end
end

---@param runs Run[]
local function run_traced(runs, callback)
  for _, run in ipairs(runs) do
    for i = 1, run.ready do
      if run.selves[i] and (not run.due or run.due[i]) then lifecycle.call(run.instances[i], callback) end
    end
  end
end

-- Given `moved_since`, a stamp, the phase is only for instances whose object has moved since then.
function dispatch.phase(callback, kinds, moved_since)
  local scene, ui = schedule.begin(callback)
  if moved_since then
    -- Settled before any callback runs, so that a change made by one is left for the next frame.
    scene, ui = moves.in_scene(scene, moved_since), moves.in_ui(ui, moved_since)
  end
  local run = config.trace and run_traced or profile.on and run_profiled or run_all
  if bit.band(kinds, SCENE) ~= 0 then run(scene, callback) end
  if bit.band(kinds, UI) ~= 0 then run(ui, callback) end
end

-- Delivers an event to an object's running behaviors. Each gets its own copy of the encoded arguments.
function dispatch.event(slot, callback, arguments, count)
  local running = {}
  for _, instance in ipairs(instances.on[slot] or running) do
    if instance.group.callbacks[callback] and lifecycle.is_running(instance) then running[#running + 1] = instance end
  end
  for _, instance in ipairs(running) do
    if lifecycle.is_running(instance) then
      lifecycle.call(instance, callback, unpack(wire.decode(arguments), 1, count))
    end
  end
end

return dispatch
