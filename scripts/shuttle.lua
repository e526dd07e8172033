-- Moves a kinematic body to a point and back. Params: to, as [x, y, z], and period, in seconds.
local easing = require("lib.easing")

local M = {}

function M.OnCreate(self)
  self.start, self.goal = self.object:GetPosition(), Vector3.new(unpack(self.to))
end

-- In the fixed step, so that it moves evenly under its riders at any frame rate.
function M.FixedUpdate(self)
  self.object:SetPosition(self.start:Lerp(self.goal, easing.there_and_back(Time.Time() / self.period)))
end

return M
