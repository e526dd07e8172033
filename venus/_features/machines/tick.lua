-- Runs the phase in which state machines tick.
local clock = require("venus.base.clock")
local config = require("venus.config")
local lifecycle = require("venus.behaviors.lifecycle")
local profile = require("venus.limits.profile")
local run_phase = require("venus.behaviors.phase_runner")
local tick = require("venus.features.machines.rows").tick
local schedule = require("venus.behaviors.schedule")
local transitions = require("venus.features.machines.transitions")

-- What a traceback calls the running function until the fault shows whose it was.
local SOME_UPDATE = "a state's update"

-- One machine's whole tick, with a protected call for each function.
---@param leg Rows
local function tick_one(leg, row)
  local machine = leg.machines[row]
  if machine.row ~= row or not transitions.apply(machine) then return end
  local state, count = machine.state, leg.elapsed[row] + tick.stride
  if not state.update then return end
  leg.elapsed[row] = count
  lifecycle.invoke(machine.instance, state.labels.update, state.update, machine.handle, machine.data,
    count / tick.rate, tick.dt)
end

-- For a machine whose `update` failed, or that has a transition waiting.
---@param leg Rows
---@param fault Fault?
local function interrupted(leg, row, _, fault)
  if not fault then return tick_one(leg, row) end
  local machine = leg.machines[row]
  local label = machine.state.labels.update
  for _, place in ipairs(fault.frames) do
    if place.name == SOME_UPDATE then place.name = label end
  end
  lifecycle.fault(machine.instance, label, fault)
end

-- Ticks the UI machines, or the 3D ones.
---@param ui boolean
return function(ui)
  local dt = ui and clock.real_delta or clock.delta
  tick.dt, tick.stride, tick.rate = dt, ui and dt or 1, ui and 1 or math.floor(1 / dt + 0.5)
  local scene, screen = schedule.begin("machines")
  local legs = ui and screen or scene
  if not (config.trace or profile.on) then return run_phase(legs[1], SOME_UPDATE, interrupted) end
  for _, leg in ipairs(legs) do
    for row = 1, leg.ready do tick_one(leg, row) end
  end
end
