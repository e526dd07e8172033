-- Fires a shot when its object is sent "fire"(direction), if it has cooled down.
Script.Param("shot", "game/spark", { doc = "The prefab to fire" })
Script.Param("cooldown", 0.24, { min = 0, doc = "Seconds between shots" })
Script.Param("sound", "game/spark.wav", { type = "asset" })

local M = {}

local function on_fire(self, direction)
  if Time.Time() < self.ready_at then return end
  self.ready_at = Time.Time() + self.cooldown
  Prefab.Instantiate(self.shot, { position = self.object:GetPosition(), rotation = Quaternion.LookRotation(direction) })
  Audio.PlayOneShot(self.sound, 0.25)
end

local function start(self)
  self.behavior:Subscribe("fire", on_fire)
end

function M.OnCreate(self)
  self.ready_at = 0
  start(self)
end

Script.OnReload(start)

return M
