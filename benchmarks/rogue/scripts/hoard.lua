-- Keeps all that it makes.
local M = {}

function M.Update(self)
  for index = 1, 20000 do self.hoard = { self.hoard, ("x"):rep(200) .. index .. math.random() } end
end

return M
