-- Keeps a new vector in every frame, and does little else: the collector's share is at its largest.
local M = {}

function M.OnCreate(self)
  self.velocity = Vector3.zero
end

function M.Update(self)
  self.velocity = self.velocity + Vector3.up * Time.DeltaTime()
  self.object:SetLocalPosition(self.object:GetLocalPosition() + self.velocity * Time.DeltaTime())
end

return M
