-- What loop.lua is to a callback, for a roster's `update`s. Each roster gets its own copies.
-- Transitions stay out of the compiled loop: it stops at a row that has one waiting, and gives that row.
local frame = ...
local cells = frame.cells

---@param roster Roster
return function(roster, first, dt, stride, rate)
  local updates, selves, handles, datas = roster.updates, roster.selves, roster.handles, roster.datas
  local script, elapsed = roster.script, roster.elapsed
  frame.script, frame.members, cells[1], cells[2] = script, roster.machines, first, script.id
  for row = first, roster.ready do
    local update = updates[row]
    if update then
      if update == true then return row end
      local count = elapsed[row] + stride
      elapsed[row], cells[1], frame.fn = count, row, update
      update(selves[row], handles[row], datas[row], count / rate, dt)
    end
  end
end
