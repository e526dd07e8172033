-- Moves a kinematic body to a point and back.
local easing = require("lib.easing")

Script.Param("to", Vector3.zero, { doc = "Where it turns" })
Script.Param("period", 4, { min = 0.01, doc = "Seconds there and back" })

local M = {}

function M.OnCreate(self)
  self.start = self.object:GetPosition()
end

-- In the fixed step, so that it moves evenly under its riders at any frame rate.
function M.FixedUpdate(self)
  self.object:SetPosition(self.start:Lerp(self.to, easing.there_and_back(Time.Time() / self.period)))
end

return M
