-- Runs a machine's past tick again, as it was then. The machine itself does not go back. See `hooks.rerun`.
local FIXED_DELTA, NONE = require("venus.config").fixed_dt, {}

-- A state, with the data and the count of steps of its latest visit.
---@param machine Machine
local function visit(machine, name)
  if name == machine.state.name then
    return machine.state, machine.data, machine.instance.group.legs.machines.elapsed[machine.row]
  end
  local left = (machine.visits or NONE)[name]
  if left then return left.state, left.data, left.elapsed end
end

return function(instance, from, name, later_steps, run)
  local machine = instance.machine
  if not (machine and machine.row and machine.stage == "in") then return end
  local state, data, elapsed = visit(machine, name or machine.state.name)
  if not state then return end
  local old, old_data = visit(machine, from)
  if old and old ~= state then
    run(instance, old.labels.exit, old.exit, machine.handle, old_data, name)
    run(instance, state.labels.enter, state.enter, machine.handle, data, from)
  end
  local seconds = math.max(elapsed - later_steps, 1) * FIXED_DELTA
  run(instance, state.labels.update, state.update, machine.handle, data, seconds, FIXED_DELTA)
end
