-- Walks to a point and back. Params: to, as [x, y, z], and period, in seconds.
local easing = require("lib.easing")

local M = {}

function M.OnCreate(self)
  self.start = self.object:GetPosition()
  self.goal = self.to and Vector3.new(unpack(self.to)) or self.start + Vector3.right
  self.period = self.period or 4
end

function M.Update(self)
  local t = easing.there_and_back(Time.Time() / self.period)
  self.object:SetPosition(Vector3.Lerp(self.start, self.goal, t))
end

return M
