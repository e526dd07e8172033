-- Lays a group's running machines out in rows, so that a tick walks a few arrays and opens no record.
-- The rows are apart from the group's own, so that a tick never passes over a behavior with no machine.
local alarm = require("venus.base.alarm").slots
local python = require("venus.base.python")
local stack = require("venus.base.stack")

---@class Roster : Leg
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
  -- This tick's seconds, what it adds to a roster's `elapsed`, and how much of that makes a second.
  tick = { dt = 0, stride = 0, rate = 1 },
}

local frame, tick = stack.frames[1], rows.tick

---@param roster Roster
local function empty(roster)
  roster.updates, roster.selves, roster.handles, roster.datas = {}, {}, {}, {}
  roster.elapsed, roster.machines, roster.ready, roster.gaps, roster.shuffled = {}, {}, 0, 0, false
  return roster
end

-- The JIT fits a loop to the function that it meets first, and is several times slower with any other.
-- So each state has a copy, for the ticks that start with a machine in it.
---@param roster Roster
local function loop(roster, first)
  frame.run = roster
  if first > roster.ready or roster.script.halted then return nil end
  local state = roster.machines[first].state
  if not roster.loops[state] then roster.loops[state] = loadstring(LOOP)(frame) end
  local waiting = roster.loops[state](roster, first, tick.dt, tick.stride, tick.rate)
  return waiting or (alarm[0] or roster.script.halted) and true
end

-- All rosters share it, so it would grow a side trace for each.
jit.off(loop)

---@return Roster
function rows.new(group)
  return empty({ group = group, script = group.script, loop = loop, next = false, loops = {} })
end

-- Call it after any change to a machine's state, stage, data or queue.
---@param machine Machine
function rows.refresh(machine)
  local roster, row = machine.instance.group.roster, machine.row
  if not row then return end
  local unsettled = machine.stage ~= "in" or machine.queue and machine.queue[1] ~= nil
  roster.updates[row], roster.datas[row] = unsettled or machine.state.update or false, machine.data
end

---@param machine Machine
function rows.rewind(machine)
  machine.elapsed = 0
  if machine.row then machine.instance.group.roster.elapsed[machine.row] = 0 end
end

---@param machine Machine
function rows.join(machine)
  local roster = machine.instance.group.roster
  local row = #roster.machines + 1
  roster.machines[row], roster.selves[row], roster.handles[row] = machine, machine.instance.self, machine.handle
  roster.elapsed[row], machine.row = machine.elapsed, row
  rows.refresh(machine)
end

---@param machine Machine
function rows.leave(machine)
  local roster, row = machine.instance.group.roster, machine.row
  if not row then return end
  machine.elapsed, machine.row = roster.elapsed[row], false
  roster.updates[row], roster.selves[row], roster.datas[row] = false, false, false
  if row > roster.ready and row == #roster.machines then
    roster.machines[row] = nil
  else
    roster.gaps = roster.gaps + 1
  end
end

-- Lets go of all that the machine holds for its script.
---@param machine Machine
function rows.release(machine)
  rows.leave(machine)
  machine.data, machine.queue = false, false
end

---@param roster Roster
local function rebuild(roster)
  local group, elapsed = roster.group, roster.elapsed
  empty(roster)
  for position = 1, #group.selves do
    local machine = group.selves[position] and group.instances[position].machine
    if machine and machine.row then
      machine.elapsed = elapsed[machine.row]
      rows.join(machine)
    end
  end
end

-- Between phases only.
---@param roster Roster
function rows.settle(roster)
  if roster.shuffled or 8 * roster.gaps > #roster.machines then rebuild(roster) end
  roster.ready = #roster.machines
end

return rows
