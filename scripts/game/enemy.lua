-- What every enemy shares: it goes when it dies, and when the beacon is lit.
local M = {}

local function vanish(self)
  self.object:Destroy()
end

function M.OnCreate(self)
  self.behavior:Subscribe("died", vanish)
  self.behavior:Subscribe("game:won", vanish)
end

return M
