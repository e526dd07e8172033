-- Circles a point on a tilted ring, and turns with it.
local M = {}

function M.OnCreate(self)
  self.centre, self.radius, self.speed = self.object:GetLocalPosition(), 1 + self.seed, 40 + 60 * self.seed
end

local TILT = Quaternion.AngleAxis(20, Vector3.right)

function M.Update(self)
  local turn = TILT * Quaternion.AngleAxis(Time.Time() * self.speed, Vector3.up)
  self.object:SetLocalPosition(self.centre + turn * (Vector3.forward * self.radius))
  self.object:SetLocalRotation(turn)
end

return M
