-- Says what to do next.
local M = {}

local function on_embers(self, embers, needed)
  local goal = embers < needed and ("Gather the embers: %d of %d"):format(embers, needed) or "Light the beacon!"
  Text.Get(self.object):SetText(goal)
end

function M.OnCreate(self)
  self.behavior:Subscribe("beacon:embers", on_embers)
end

return M
