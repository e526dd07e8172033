-- Falls and bounces, in so little arithmetic that the engine's share is at its largest.
local M = {}

function M.OnCreate(self)
  self.velocity = Vector3.new(self.seed, 5 + 5 * self.seed, 0)
end

function M.Update(self)
  local velocity = self.velocity
  velocity.y = velocity.y - 10 * Time.DeltaTime()
  local position = self.object:GetLocalPosition() + velocity * Time.DeltaTime()
  if position.y < 0 then position.y, velocity.y = 0, 5 + 5 * self.seed end
  self.object:SetLocalPosition(position)
end

return M
