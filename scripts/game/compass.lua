-- Lies at the feet of this player's keeper. It points at the nearest ember, and at the beacon once there is none.
Script.RunOn("client")
local space = require("game.lib.space")

Script.Param("beacon", "/Beacon", { type = "object" })

local M = {}

function M.Update(self)
  local keeper = Net.GetCharacter(Net.GetPlayer())
  if self.object:GetParent() ~= keeper then self.object:SetParent(keeper, false) end
  local goal = space.nearest(self.object, "ember") or self.beacon
  self.object:LookAt(self.object:GetPosition() + space.heading(self.object, goal))
end

return M
