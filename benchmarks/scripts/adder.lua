-- luacheck: read globals Host
local Adder = {}

function Adder.Update(self)
  local sum = 0
  for _ = 1, self.calls do sum = Host.Add(sum, 0.5) end
  self.sum = sum
end

return Adder
