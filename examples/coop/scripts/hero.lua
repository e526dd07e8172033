-- Walks and jumps. It is written as for one player: `Input` reads whoever owns the object.
local SPEED, JUMP, GRAVITY = 5, 6, 18

local M = {}

function M.OnCreate(self)
  self.body, self.fall = KinematicController.Get(self.object), 0
end

function M.FixedUpdate(self)
  local dt = Time.DeltaTime()
  if self.body:IsGrounded() then
    self.fall = Input.WasPressed("jump") and JUMP or 0
  else
    self.fall = self.fall - GRAVITY * dt
  end
  local walk = Vector3.new(Input.Axis("move_x"), 0, -Input.Axis("move_y")):ClampLength(1) * SPEED
  self.body:Move((walk + Vector3.up * self.fall) * dt)
  if self.object:GetPosition().y < -10 then self.object:SetPosition(Vector3.new(0, 3, 6)) end
end

return M
