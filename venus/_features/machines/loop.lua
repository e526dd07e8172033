-- The loop that calls the `update` of a group's machines. Each group gets its own copies, as for a callback.
-- Transitions stay out of the compiled loop: it stops at a row that has one waiting, and gives that row.
local frame, assign = ...
local cells = frame.cells

---@param leg Rows
return function(leg, first, dt, stride, rate)
  local updates, selves, handles, datas = leg.updates, leg.selves, leg.handles, leg.datas
  local script, elapsed = leg.script, leg.elapsed
  assign(frame, script)
  frame.members, cells[1] = leg.machines, first
  for row = first, leg.ready do
    local update = updates[row]
    if update then
      if update == true then return row end
      local count = elapsed[row] + stride
      elapsed[row], cells[1], frame.fn = count, row, update
      update(selves[row], handles[row], datas[row], count / rate, dt)
    end
  end
end
