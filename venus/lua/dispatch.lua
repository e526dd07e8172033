-- Runs a phase: one callback on every running instance, script by script.
local calls = require("venus.calls")
local config = require("venus.config")
local host = require("venus.host")
local instances = require("venus.instances")
local lifecycle = require("venus.lifecycle")
local schedule = require("venus.schedule")
local stack = require("venus.stack")
local store = require("venus.store")
local wire = require("venus.wire")

local SCENE, UI = 1, 2
local LOOP = string.dump(assert(loadstring(host.ask("module", "loop"), "=[venus] loop")))

local dispatch = {}

-- Phases never nest, so a loop is always the first frame.
local cells = stack.frames[1].cells

local function run_range(group, callback, first, last, due)
  local script, fn, loop = group.script, group.callbacks[callback], group.loops[callback]
  if not loop then
    loop = loadstring(LOOP)()
    group.loops[callback] = loop
  end
  while first <= last and not script.halted do
    cells[1] = first
    local fault = calls.protect(script, callback, fn, nil, loop, fn, group.selves, first, last, cells, due)
    if not fault then return end
    first = cells[1] + 1
    lifecycle.fault(group.instances[first - 1], callback, fault)
  end
end

local function run_traced(group, callback, due)
  for i = 1, group.ready do
    if group.selves[i] and (not due or due[i]) and not group.script.halted then
      lifecycle.announce(group.instances[i], callback)
      run_range(group, callback, i, i)
    end
  end
end

local function run_groups(groups, callback, due)
  for i = 1, #groups do
    local group = groups[i]
    if config.trace then
      run_traced(group, callback, due and due[group])
    else
      run_range(group, callback, 1, group.ready, due and due[group])
    end
  end
end

-- Compiled, this would grow a chain of side traces with a link for each script.
jit.off(run_groups)
jit.off(run_range)

local function moved(slot, since)
  if slot == 0 then return false end
  if store.stamp[slot] >= since then return true end
  return moved(store.parent[slot], since)
end

local function find_moved(groups, since, due)
  for _, group in ipairs(groups) do
    local flags = group.moved or {}
    for i = 1, group.ready do flags[i] = group.selves[i] and moved(group.instances[i].slot, since) end
    due[group], group.moved = flags, flags
  end
end

local reported_until = 1

-- Settled before any callback runs, so that a change made by one is left for the next frame.
local function take_moves(scene, ui)
  local since, due = reported_until, {}
  reported_until = store.epoch[0] + 1
  store.epoch[0] = reported_until
  find_moved(scene, since, due)
  find_moved(ui, since, due)
  return due
end

function dispatch.phase(callback, kinds)
  local scene, ui = schedule.begin(callback)
  local due = callback == "OnTransformChanged" and take_moves(scene, ui)
  if bit.band(kinds, SCENE) ~= 0 then run_groups(scene, callback, due) end
  if bit.band(kinds, UI) ~= 0 then run_groups(ui, callback, due) end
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
