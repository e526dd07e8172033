-- Walks a kinematic controller, and gives it gravity. Param: velocity, as [x, y, z].
local M = {}

function M.OnCreate(self)
  self.controller = KinematicController.Get(self.object)
  self.walk = self.velocity and Vector3.new(unpack(self.velocity)) or Vector3.zero
  self.fall = Vector3.zero
end

function M.FixedUpdate(self)
  local dt = Time.DeltaTime()
  if self.controller:IsGrounded() then self.fall = Vector3.zero end
  self.fall = self.fall + Physics.GetGravity() * dt
  self.controller:Move((self.walk + self.fall) * dt)
end

function M.OnLanded(self)
  print(self.object:GetName() .. " lands on " .. self.controller:GetGroundObject():GetName())
end

return M
