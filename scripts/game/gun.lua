-- Fires a shot when its object is sent "fire"(direction), if it has cooled down.
Script.RunOn("server")
local space = require("game.lib.space")

Script.Param("shot", "game/spark", { doc = "The prefab to fire" })
Script.Param("cooldown", 0.24, { min = 0, doc = "Seconds between shots" })
Script.Param("assist", 0, { min = 0, doc = "It aims itself at an enemy within this many metres" })
Script.Param("effect", "spark", { doc = "Of a shot" })

local M = {}

local function on_fire(self, direction)
  if Time.Time() < self.ready_at then return end
  self.ready_at = Time.Time() + self.cooldown
  local here, enemy = self.object:GetPosition(), self.assist > 0 and space.nearest(self.object, "enemy", self.assist)
  if enemy then direction = enemy:GetPosition() - here end
  Prefab.Instantiate(self.shot, { position = here, rotation = Quaternion.LookRotation(direction) })
  Net.Emit("effect", self.effect, here)
end

function M.OnCreate(self)
  self.ready_at = 0
  self.behavior:Subscribe("fire", on_fire)
end

return M
