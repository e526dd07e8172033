-- Flies straight ahead and hurts what it meets. Its collider's mask decides what that can be.
Script.Param("speed", 20, { min = 0.1, doc = "Metres per second" })
Script.Param("range", 9, { min = 0, doc = "Metres" })
Script.Param("effect", "spark_burst", { doc = "Of its end" })

local M = {}

function M.OnCreate(self)
  FixedRigidBody.Get(self.object):SetVelocity(self.object:GetForward() * self.speed)
  self.object:Destroy(self.range / self.speed)
end

function M.OnCollisionEnter(self, collision)
  if GameObject.Exists(collision.gameObject) then Events.Send(collision.gameObject, "hurt") end
  Net.Emit("effect", self.effect, collision.point)
  self.object:Destroy()
end

return M
