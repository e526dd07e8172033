-- The dispatch loop. Each script gets its own copy for each callback, so the JIT sees one callee per call site.
-- The cursor says whom to blame and where to go on after an error, and shows the watchdog that calls return.
local alarm, frame, assign = ...
local cells = frame.cells

local MANY = 16

-- Each ends in a tail call to the next, so a phase goes from script to script without leaving compiled code.
-- Not to one with few instances: the JIT would unroll those, and try to compile them all as one trace.
---@param run Run
return function(run, first)
  local script, callback, selves, due = run.script, run.fn, run.selves, run.due
  frame.run = run
  if not script.halted then
    assign(frame, script)
    frame.fn, frame.members, cells[1] = callback, run.instances, first
    for i = first, run.ready do
      local self = selves[i]
      if self and (not due or due[i]) then
        cells[1] = i
        callback(self)
      end
    end
    if alarm[0] or script.halted then return true end
  end
  local following = run.next
  if following and following.ready >= MANY then return following.loop(following, 1) end
end
