-- flock.lua, written so that it allocates nothing: no vector is in use across the loop, and the kept one is changed.
local TOO_CLOSE, TOP_SPEED = 4, 3

local birds = {}

local M = {}

function M.OnCreate(self)
  birds[#birds + 1] = self.object
  self.velocity, self.friends = Vector3.new(self.seed, 0, 1), {}
  for i = 1, 3 do self.friends[i] = birds[math.max(#birds - 7 * i, 1)] end
end

function M.Update(self)
  local object, kept, x, y, z = self.object, self.velocity, 0, 0, 0
  for _, friend in ipairs(self.friends) do
    local offset = friend:GetPosition() - object:GetPosition()
    local pull = offset:LengthSquared() < TOO_CLOSE and -offset or offset * 0.1
    x, y, z = x + pull.x, y + pull.y, z + pull.z
  end
  local velocity = kept + Vector3.new(x, y, z) * Time.DeltaTime()
  if velocity:Length() > TOP_SPEED then velocity = velocity:Normalized() * TOP_SPEED end
  kept.x, kept.y, kept.z = velocity.x, velocity.y, velocity.z
  object:SetPosition(object:GetPosition() + velocity * Time.DeltaTime())
end

return M
