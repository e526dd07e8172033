local PairsLoop = {}

function PairsLoop.OnCreate(self)
  self.bag, self.total = {}, 0
  for i = 1, 16 do self.bag["item" .. i] = i end
end

function PairsLoop.Update(self)
  local total = 0
  for _, weight in pairs(self.bag) do total = total + weight end
  self.total = total
end

return PairsLoop
