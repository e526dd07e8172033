-- A chip that tumbles, shrinks and goes. It needs no physics, since it touches nothing.
Script.Param("color", Color.new(1, 1, 1))
Script.Param("velocity", Vector3.up, { doc = "Metres per second, at first" })
Script.Param("gravity", 16, { doc = "Metres per second squared" })
Script.Param("life", 0.6, { min = 0.01, doc = "Seconds" })

local M = {}

function M.OnCreate(self)
  self.size, self.age = self.object:GetLocalScale(), 0
  Mesh.Get(self.object):SetColor(self.color)
end

function M.Update(self)
  local dt, object = Time.DeltaTime(), self.object
  self.age = self.age + dt
  if self.age >= self.life then return object:Destroy() end
  self.velocity = self.velocity - Vector3.up * (self.gravity * dt)
  object:SetPosition(object:GetPosition() + self.velocity * dt)
  object:Rotate(Quaternion.Euler(self.velocity * (90 * dt)))
  object:SetLocalScale(self.size * (1 - self.age / self.life))
end

return M
