-- Calls 2,000 closures that a callback has made.
local Counters = {}

local function counter(step)
  local n = 0
  return function() n = (n + step) % 1000 end
end

function Counters.OnCreate(self)
  self.all = {}
  for i = 1, 2000 do self.all[i] = counter(i) end
end

function Counters.Update(self)
  for _, count in ipairs(self.all) do count() end
end

return Counters
