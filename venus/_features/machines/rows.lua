-- Lays a group's running machines out in rows, so that a tick walks a few arrays and opens no record.
-- The rows are apart from the group's own, so that a tick never passes over a behavior with no machine.
local alarm = require("venus.base.alarm").cells
local python = require("venus.base.python")
local schedule = require("venus.behaviors.schedule")
local stack = require("venus.base.stack")

---@class Rows : Leg
---@field group Group
---@field loops table<State, function>
---@field updates (function|boolean)[] false if there is nothing to call; true if a transition may come first
---@field selves (table|false)[]
---@field handles ffi.cdata*[]
---@field datas any[]
---@field elapsed number[] in the current state: seconds for UI, and steps for 3D, which add up without drift
---@field machines Machine[] kept where one has left, for blame
---@field ready integer how many rows there were when the phase began
---@field gaps integer
---@field shuffled boolean whether a row is out of run order

local LOOP = python.ask("module", "features.machines.loop")

local rows = {
  MACHINE_BYTES = 550,
  -- This tick's seconds, what it adds to a leg's `elapsed`, and how much of that makes a second.
  tick = { dt = 0, stride = 0, rate = 1 },
}

local frame, tick = stack.frames[1], rows.tick

---@param leg Rows
local function empty(leg)
  leg.updates, leg.selves, leg.handles, leg.datas = {}, {}, {}, {}
  leg.elapsed, leg.machines, leg.ready, leg.gaps, leg.shuffled = {}, {}, 0, 0, false
  return leg
end

-- The JIT fits a loop to the function that it meets first, and is several times slower with any other.
-- So each state has a copy, for the ticks that start with a machine in it.
---@param leg Rows
local function loop(leg, first)
  frame.run = leg
  if first > leg.ready or leg.script.halted then return nil end
  local state = leg.machines[first].state
  if not leg.loops[state] then leg.loops[state] = loadstring(LOOP)(frame, stack.assign) end
  local waiting = leg.loops[state](leg, first, tick.dt, tick.stride, tick.rate)
  return waiting or (alarm[0] or leg.script.halted) and true
end

-- All legs share it, so it would grow a side trace for each.
jit.off(loop)

-- Call it after any change to a machine's state, stage, data or queue.
---@param machine Machine
function rows.refresh(machine)
  local leg, row = machine.instance.group.legs.machines, machine.row
  if not row then return end
  local unsettled = machine.stage ~= "in" or machine.queue and machine.queue[1] ~= nil
  leg.updates[row], leg.datas[row] = unsettled or machine.state.update or false, machine.data
end

---@param machine Machine
function rows.rewind(machine)
  machine.elapsed = 0
  if machine.row then machine.instance.group.legs.machines.elapsed[machine.row] = 0 end
end

---@param machine Machine
function rows.join(machine)
  local leg = machine.instance.group.legs.machines
  local row = #leg.machines + 1
  leg.machines[row], leg.selves[row], leg.handles[row] = machine, machine.instance.self, machine.handle
  leg.elapsed[row], machine.row = machine.elapsed, row
  rows.refresh(machine)
end

-- Gives a behavior its machine.
---@param machine Machine
function rows.add(machine)
  local instance = machine.instance
  local group = instance.group
  if not group.legs.machines then
    local leg = empty({ group = group, script = group.script, loop = loop, next = false, loops = {} })
    schedule.add_leg(group, "machines", leg)
  end
  instance.machine, instance.extra_bytes = machine, (instance.extra_bytes or 0) + rows.MACHINE_BYTES
  if not instance.position then return end
  rows.join(machine)
  -- Its turn follows from when the behavior was enabled, not from when it got the machine.
  if instance.position < #group.selves then group.legs.machines.shuffled = true end
  schedule.unsettle(group)
end

---@param machine Machine
function rows.leave(machine)
  local leg, row = machine.instance.group.legs.machines, machine.row
  if not row then return end
  machine.elapsed, machine.row = leg.elapsed[row], false
  leg.updates[row], leg.selves[row], leg.datas[row] = false, false, false
  if row > leg.ready and row == #leg.machines then
    leg.machines[row] = nil
  else
    leg.gaps = leg.gaps + 1
  end
end

-- Lets go of all that the machine holds for its script.
---@param machine Machine
function rows.release(machine)
  rows.leave(machine)
  machine.data, machine.queue, machine.history = false, false, nil
  if machine.visits then machine.visits = nil end
end

---@param leg Rows
local function rebuild(leg)
  local group, elapsed = leg.group, leg.elapsed
  empty(leg)
  for position = 1, #group.selves do
    local machine = group.selves[position] and group.instances[position].machine
    if machine and machine.row then
      machine.elapsed = elapsed[machine.row]
      rows.join(machine)
    end
  end
end

-- Between phases only.
---@param leg Rows
function rows.settle(leg)
  if leg.shuffled or 8 * leg.gaps > #leg.machines then rebuild(leg) end
  leg.ready = #leg.machines
end

return rows
