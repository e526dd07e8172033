-- Walks a kinematic controller, and gives it gravity.
Script.Param("velocity", Vector3.zero, { doc = "Metres per second" })

local M = {}

function M.OnCreate(self)
  self.controller = KinematicController.Get(self.object)
  self.fall = Vector3.zero
end

function M.FixedUpdate(self)
  local dt = Time.DeltaTime()
  if self.controller:IsGrounded() then self.fall = Vector3.zero end
  self.fall = self.fall + Physics.GetGravity() * dt
  self.controller:Move((self.velocity + self.fall) * dt)
end

function M.OnLanded(self)
  print(self.object:GetName() .. " lands on " .. self.controller:GetGroundObject():GetName())
end

return M
