-- Runs the phase in which state machines tick: script by script, as dispatch.lua runs a callback.
local alarm = require("venus.alarm").slots
local calls = require("venus.calls")
local clock = require("venus.clock")
local config = require("venus.config")
local lifecycle = require("venus.lifecycle")
local loop_of = require("venus.rosters").loop
local profile = require("venus.profile")
local schedule = require("venus.schedule")
local stack = require("venus.stack")
local transitions = require("venus.transitions")

-- What a traceback calls the running function until the fault shows whose it was.
local SOME_UPDATE = "a state's update"

local machines = {}

-- Phases never nest, so a loop is always the first frame.
local frame = stack.frames[1]
local current = 0 -- The index of the roster that has begun last.
-- This tick's seconds, what it adds to a roster's `elapsed`, and how much of that makes a second.
local dt, stride, rate = 0, 0, 1

-- One machine's whole tick, with a protected call for each function.
---@param roster Roster
local function tick_one(roster, row)
  local machine = roster.machines[row]
  if machine.row ~= row or not transitions.apply(machine) then return end
  local state, count = machine.state, roster.elapsed[row] + stride
  if not state.update then return end
  roster.elapsed[row] = count
  lifecycle.invoke(machine.instance, state.labels.update, state.update, machine.handle, machine.data, count / rate, dt)
end

local function has_work(roster, first)
  return first <= roster.ready and not roster.script.halted
end

-- Goes on from row `first` of roster `from`. Returns early if a script is to be stopped, or with the row
-- of a machine that has a transition waiting.
local function run_from(rosters, from, first)
  for i = from, #rosters do
    local roster = rosters[i]
    if has_work(roster, first) then
      current = i
      local waiting = loop_of(roster, first)(roster, frame, first, dt, stride, rate)
      if waiting or alarm[0] or roster.script.halted then return waiting end
    end
    first = 1
  end
end

-- Compiled, this would grow a chain of side traces with a link for each script.
jit.off(run_from)

---@param machine Machine
---@param fault Fault
local function report(machine, fault)
  local label = machine.state.labels.update
  for _, place in ipairs(fault.frames) do
    if place.name == SOME_UPDATE then place.name = label end
  end
  lifecycle.fault(machine.instance, label, fault)
end

-- Gives the roster and the row to go on from.
local function run_protected(rosters, from, first)
  local fault, waiting = calls.protect(rosters[from].script, SOME_UPDATE, nil, nil, run_from, rosters, from, first)
  local roster, row = rosters[current], waiting or frame.cells[1]
  if fault then
    report(roster.machines[row], fault)
  elseif waiting then
    tick_one(roster, row)
  else
    return current + 1, 1
  end
  return current, row + 1
end

-- One protected call serves all the scripts, until a machine has a transition or something goes wrong.
---@param rosters Roster[]
local function run_all(rosters)
  local from, first = 1, 1
  while rosters[from] do
    if has_work(rosters[from], first) then
      from, first = run_protected(rosters, from, first)
    else
      from, first = from + 1, 1
    end
  end
end

---@param rosters Roster[]
local function run_singly(rosters)
  for _, roster in ipairs(rosters) do
    for row = 1, roster.ready do tick_one(roster, row) end
  end
end

-- Ticks the UI machines, or the 3D ones.
---@param ui boolean
function machines.tick(ui)
  dt = ui and clock.real_delta or clock.delta
  stride, rate = ui and dt or 1, ui and 1 or math.floor(1 / dt + 0.5)
  local run = (config.trace or profile.on) and run_singly or run_all
  run(schedule.begin_machines(ui))
end

return machines
