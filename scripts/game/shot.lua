-- Flies straight ahead and hurts what it meets. Its collider's mask decides what that can be.
local effects = require("game.lib.effects")

Script.Param("speed", 20, { min = 0.1, doc = "Metres per second" })
Script.Param("range", 9, { min = 0, doc = "Metres" })
Script.Param("color", Color.Hex("#ffd166"), { doc = "Of its debris" })

local M = {}

function M.OnCreate(self)
  self.ends_at = Time.Time() + self.range / self.speed
  FixedRigidBody.Get(self.object):SetVelocity(self.object:GetForward() * self.speed)
end

function M.FixedUpdate(self)
  if Time.Time() >= self.ends_at then self.object:Destroy() end
end

function M.OnCollisionEnter(self, collision)
  if GameObject.Exists(collision.gameObject) then Events.Send(collision.gameObject, "hurt") end
  effects.burst(collision.point, self.color, 4)
  self.object:Destroy()
end

return M
