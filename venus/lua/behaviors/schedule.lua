-- Which instances each phase runs, and in what order.
local alarm = require("venus.base.alarm").cells
local clock = require("venus.base.clock")
local compiler = require("venus.limits.compiler")
local config = require("venus.config")
local hooks = require("venus.base.hooks")
local prototypes_in = require("venus.base.prototypes")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local store = require("venus.base.store")

-- One script's instances on one kind of object, in the order they were enabled.
---@class Group
---@field script Script
---@field ui boolean
---@field callbacks table<string, function> those that this kind of object gets
---@field runs table<string, Run> those of them that a phase calls
---@field selves (table|false)[] false where an instance has left; dense, for the dispatch loop
---@field instances Instance[] beside `selves`, for blame
---@field ready integer how many of them were there when the phase began
---@field gaps integer
---@field pointable boolean? whether it has a pointer callback
---@field legs table<string, Leg> its share of each phase of a feature's own
---@field spare Instance[][] made ahead of need
---@field made integer
---@field newest Instance?
---@field first_frame integer? the first in which it had many instances
---@field warm boolean whether it is past that

-- One callback of one group, with all that its loop needs at hand.
---@class Run : Leg
---@field selves (table|false)[]
---@field instances Instance[]
---@field ready integer
---@field due boolean[]|false set if the phase is only for some of the instances

local LOOP = python.ask("module", "behaviors.loop")
-- LuaJIT compiles a loop after that many turns.
local HOT = 56

local schedule = {}

local groups, changed = {}, {}
-- By phase, then by `ui`. Nil when it has to be worked out again.
local order = nil

local function new_loop()
  return (loadstring(LOOP)(alarm, stack.frames[1], stack.assign))
end

local function bind(group, script)
  group.warm, changed[group], script.ease, script.overloads = false, true, nil, nil
  group.script, group.callbacks, group.runs, group.pointable, script.groups[group.ui] = script, {}, {}, false, group
  for _, callback in ipairs(config.callbacks) do
    local fn = (callback.ui or not group.ui) and script.callbacks[callback.name] or nil
    group.callbacks[callback.name] = fn
    group.pointable = group.pointable or fn and callback.pointer
    if fn and callback.phase then
      python.ask("listen", callback.name, group.ui)
      group.runs[callback.name] = {
        script = script, fn = fn, loop = new_loop(), next = false,
        selves = group.selves, instances = group.instances, ready = group.ready, due = false,
      }
    end
  end
  order = nil
end

---@return Group
function schedule.group(script, ui)
  local group = script.groups[ui]
  if not group then
    group = {
      ui = ui, selves = {}, instances = {}, legs = {}, ready = 0, gaps = 0, spare = {}, made = 0, warm = false,
    }
    bind(group, script)
    groups[#groups + 1] = group
  end
  return group
end

local function count_pointable(instance, change)
  if not instance.group.pointable then return end
  local counts = store.pointable
  counts[instance.slot], counts[0] = counts[instance.slot] + change, bit.tobit(counts[0] + 1)
end

local function count_all_pointable(group, change)
  for position, instance in ipairs(group.instances) do
    if group.selves[position] then count_pointable(instance, change) end
  end
end

-- Between phases only: gives a group another version of its script.
function schedule.rebind(group, script)
  count_all_pointable(group, -1)
  bind(group, script)
  count_all_pointable(group, 1)
  hooks.rebind(group)
end

---@param instance Instance
function schedule.join(instance)
  local group = instance.group
  local position = #group.selves + 1
  group.instances[position] = instance
  group.selves[position] = instance.self
  instance.position, changed[group] = position, true
  count_pointable(instance, 1)
  hooks.join(instance)
end

-- Has a group take part in a phase of a feature's own, which `schedule.begin` and `Runtime.listens` know by that name.
---@param group Group
---@param leg Leg
function schedule.add_leg(group, phase, leg)
  python.ask("listen", phase, group.ui)
  group.legs[phase], order = leg, nil
end

-- Has the `settle` hook run for a group before the next phase.
function schedule.unsettle(group)
  changed[group] = true
end

---@param instance Instance
function schedule.leave(instance)
  local group, position = instance.group, instance.position
  if not position then return end
  instance.position, changed[group] = false, true
  count_pointable(instance, -1)
  hooks.leave(instance)
  if position > group.ready and position == #group.selves then
    group.selves[position], group.instances[position] = nil, nil
  else
    group.selves[position], group.gaps = false, group.gaps + 1
  end
end

local function compact(group)
  local selves, instances, count, kept = group.selves, group.instances, #group.selves, 0
  for i = 1, count do
    if selves[i] then
      kept = kept + 1
      selves[kept], instances[kept], instances[i].position = selves[i], instances[i], kept
    end
  end
  for i = count, kept + 1, -1 do selves[i], instances[i] = nil, nil end
  group.gaps = 0
end

local function runs_before(a, b)
  if a.script.order ~= b.script.order then return a.script.order < b.script.order end
  if a.script ~= b.script then return a.script.rank < b.script.rank end
  return b.ui and not a.ui
end

-- Links the legs that the groups have in a phase. Gives them by `ui`.
local function chain(phase)
  local kinds = { [false] = {}, [true] = {} }
  for _, group in ipairs(groups) do
    local leg, legs = group.runs[phase] or group.legs[phase], kinds[group.ui]
    if leg then
      if legs[1] then legs[#legs].next = leg end
      legs[#legs + 1], leg.next = leg, false
    end
  end
  return kinds
end

-- Drops what has been compiled for a group, and what LuaJIT has given up on. Its loops get variants of its callbacks.
local function compile_anew(group)
  local script = group.script
  for name, run in pairs(config.jit and not (script.halted or script.is_watched) and group.runs or {}) do
    local fn, pin = group.callbacks[name], script.ease ~= nil
    jit.flush(run.loop)
    run.loop = new_loop()
    run.fn = (pin or prototypes_in(fn)[1]) and require("venus.behaviors.variants")(fn, pin) or fn
  end
  if script.code then jit.flush(script.code.chunk, true) end
  script.overloads = 0
end

-- Code is compiled for the path that it takes at the time, and a first frame, with its set-up and first lookups,
-- is no guide to the rest. So what was compiled in it is dropped. Gives whether that is over.
local function warm_up(group)
  group.first_frame = group.first_frame or clock.frame
  if group.first_frame == clock.frame then return false end
  compile_anew(group)
  return true
end

-- Between phases only: lets in those that joined, and lets go of those that left.
function schedule.settle()
  for script in pairs(compiler.eased) do
    for _, group in pairs(script.groups) do compile_anew(group) end
    compiler.eased[script] = nil
  end
  for group in pairs(changed) do
    -- A gap costs a phase almost nothing, and closing one costs a pass over the group.
    if 8 * group.gaps > #group.selves then compact(group) end
    hooks.settle(group)
    group.ready = #group.selves
    for _, run in pairs(group.runs) do run.ready = group.ready end
    group.warm = group.warm or group.ready >= HOT and warm_up(group)
    if group.warm or group.ready < HOT then changed[group] = nil end
  end
end

-- Gives the 3D and the UI legs of a phase: a callback's, or a feature's own.
---@return Leg[], Leg[]
function schedule.begin(phase)
  schedule.settle()
  if not order then
    table.sort(groups, runs_before)
    order = {}
  end
  order[phase] = order[phase] or chain(phase)
  return order[phase][false], order[phase][true]
end

return schedule
