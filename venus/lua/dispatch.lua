-- Runs a phase: one callback on every running instance, script by script.
local alarm = require("venus.alarm").slots
local calls = require("venus.calls")
local config = require("venus.config")
local instances = require("venus.instances")
local lifecycle = require("venus.lifecycle")
local moves = require("venus.moves")
local schedule = require("venus.schedule")
local stack = require("venus.stack")
local wire = require("venus.wire")

local SCENE, UI = 1, 2

local dispatch = {}

-- Phases never nest, so a loop is always the first frame.
local frame = stack.frames[1]
local current = 0 -- The index of the run that has begun last.

-- Goes on from instance `first` of run `from`, and returns early if a script is to be stopped.
local function run_from(runs, from, first)
  for i = from, #runs do
    local run = runs[i]
    local script = run.script
    current = i
    if not script.halted then
      run.loop(run, frame, first, run.group.ready)
      if alarm[0] or script.halted then return end
    end
    first = 1
  end
end

-- Compiled, this would grow a chain of side traces with a link for each script.
jit.off(run_from)

-- One protected call serves all the scripts, until something goes wrong.
---@param runs Run[]
local function run_all(runs, callback)
  local from, first = 1, 1
  while runs[from] do
    local fault = calls.protect(runs[from].script, callback, runs[from].fn, nil, run_from, runs, from, first)
    if fault then
      local instance = runs[current].group.instances[frame.cells[1]]
      from, first = current, frame.cells[1] + 1
      lifecycle.fault(instance, callback, fault)
    else
      from, first = current + 1, 1
    end
  end
end

---@param runs Run[]
local function run_traced(runs, callback)
  for _, run in ipairs(runs) do
    for i = 1, run.group.ready do
      if run.selves[i] and (not run.due or run.due[i]) then lifecycle.call(run.group.instances[i], callback) end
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
  local run = config.trace and run_traced or run_all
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
