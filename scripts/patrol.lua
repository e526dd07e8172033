-- Walks to a point and back.
local easing = require("lib.easing")

Script.Param("to", nil, { type = "Vector3", doc = "Where it turns; a metre to the right if left out" })
Script.Param("period", 4, { min = 0.01, doc = "Seconds there and back" })

local M = {}

function M.OnCreate(self)
  self.start = self.object:GetPosition()
  self.goal = self.to or self.start + Vector3.right
end

function M.Update(self)
  local t = easing.there_and_back(Time.Time() / self.period)
  self.object:SetPosition(Vector3.Lerp(self.start, self.goal, t))
end

return M
