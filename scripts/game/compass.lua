-- Points at the nearest ember, and at the beacon once there is none.
local space = require("game.lib.space")

Script.Param("beacon", "/Beacon", { type = "object" })

local M = {}

function M.Update(self)
  local here, goal, nearest = self.object:GetPosition(), self.beacon, math.huge
  for _, ember in ipairs(GameObject.FindAllWithTag("ember")) do
    local distance = here:Distance(ember:GetPosition())
    if distance < nearest then goal, nearest = ember, distance end
  end
  space.turn(self.object, space.heading(here, goal:GetPosition()))
end

return M
