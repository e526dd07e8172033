-- Steers towards three others, and away from any that is too close. It keeps a new vector each frame.
local TOO_CLOSE, TOP_SPEED = 4, 3

local birds = {}

local M = {}

function M.OnCreate(self)
  birds[#birds + 1] = self.object
  self.velocity, self.friends = Vector3.new(self.seed, 0, 1), {}
  for i = 1, 3 do self.friends[i] = birds[math.max(#birds - 7 * i, 1)] end
end

function M.Update(self)
  local position, steering = self.object:GetPosition(), Vector3.zero
  for _, friend in ipairs(self.friends) do
    local offset = friend:GetPosition() - position
    if offset:LengthSquared() < TOO_CLOSE then steering = steering - offset else steering = steering + offset * 0.1 end
  end
  local velocity = self.velocity + steering * Time.DeltaTime()
  if velocity:Length() > TOP_SPEED then velocity = velocity:Normalized() * TOP_SPEED end
  self.velocity = velocity
  self.object:SetPosition(position + velocity * Time.DeltaTime())
end

return M
