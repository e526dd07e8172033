-- Turns smoothly towards a point and flies on, as a missile does.
local TARGET = Vector3.new(50.5, 20, 50.5)

local M = {}

function M.Update(self)
  local object, dt = self.object, Time.DeltaTime()
  local wanted = Quaternion.LookRotation(TARGET - object:GetPosition())
  object:SetRotation(Quaternion.Slerp(object:GetRotation(), wanted, (1 + self.seed) * dt))
  object:SetPosition(object:GetPosition() + object:GetForward() * (0.5 * dt))
end

return M
