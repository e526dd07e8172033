-- The loop that calls a channel's listeners. Each long channel gets its own copy, as each script's callback does.
-- It returns early before a row that is not a plain listener or is halted, and if a script is to be stopped.
-- The JIT cannot compile a loop that passes `...` on, so the usual numbers of arguments are spelt out.
local alarm, assign = ...

---@param channel Channel
---@param frame Frame
return function(channel, frame, first, last, count, ...)
  local selves, fns, groups, cells = channel.selves, channel.fns, channel.groups, frame.cells
  local a, b, c, d, e, f = ...
  local group, script = groups[first], frame.script
  frame.members, cells[1] = channel.owners, first
  for row = first, last do
    local self = selves[row]
    if self then
      if self == true then return end
      if groups[row] ~= group then
        group = groups[row]
        script = group.script
        if script.halted then return end
        assign(frame, script)
      end
      local fn = fns[row]
      frame.fn, cells[1] = fn, row
      if count == 0 then fn(self)
      elseif count == 1 then fn(self, a)
      elseif count == 2 then fn(self, a, b)
      elseif count == 3 then fn(self, a, b, c)
      elseif count == 4 then fn(self, a, b, c, d)
      elseif count == 5 then fn(self, a, b, c, d, e)
      elseif count == 6 then fn(self, a, b, c, d, e, f)
      else fn(self, ...) end
      if alarm[0] or script.halted then return end
    end
  end
end
