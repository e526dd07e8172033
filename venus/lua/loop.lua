-- Each script gets its own copy of this loop for each callback, so the JIT sees one callee per call site.
-- The cursor says whom to blame and where to go on after an error, and shows the watchdog that calls return.
---@param run Run
---@param frame Frame
return function(run, frame, first, last)
  local script, callback, selves, due, cells = run.script, run.fn, run.selves, run.due, frame.cells
  frame.script, frame.fn, frame.members, cells[1], cells[2] = script, callback, run.group.instances, first, script.id
  for i = first, last do
    local self = selves[i]
    if self and (not due or due[i]) then
      cells[1] = i
      callback(self)
    end
  end
end
