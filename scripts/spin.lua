-- Turns its object about the Y axis. Param: speed, in degrees per second.

-- File scope runs once, and is shared by every instance.
local Y_AXIS = Vector3.new(0, 1, 0)

local M = {}

function M.OnCreate(self)
  self.speed = self.speed or 90
end

function M.Update(self)
  local angle = Time.Time() * self.speed
  self.object:SetLocalRotation(Quaternion.AngleAxis(angle, Y_AXIS))
end

return M
