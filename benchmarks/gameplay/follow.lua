-- Eases towards a point behind its parent, in world space.
local M = {}

function M.OnCreate(self)
  self.offset = Vector3.new(self.seed, 1, 3)
end

function M.Update(self)
  local parent = self.object:GetParent()
  local goal = parent:GetPosition() + parent:GetRotation() * self.offset
  self.object:SetPosition(Vector3.Lerp(self.object:GetPosition(), goal, 0.5 * Time.DeltaTime()))
end

return M
