-- Fires a shot when its object is sent "fire"(direction), if it has cooled down.
local layers = require("game.lib.layers")
local sound = require("game.lib.sound")
local space = require("game.lib.space")

Script.Param("shot", "game/spark", { doc = "The prefab to fire" })
Script.Param("cooldown", 0.24, { min = 0, doc = "Seconds between shots" })
Script.Param("assist", 0, { min = 0, doc = "It aims itself at an enemy within this many metres" })
Script.Param("sound", "game/spark.wav", { type = "asset" })

local M = {}

-- The way to the nearest enemy in sight, if there is one.
local function aim(self)
  local here, best = self.object:GetPosition(), nil
  for _, enemy in ipairs(Physics.OverlapSphere(here, self.assist, { mask = { layers.ENEMIES } })) do
    local line = enemy:GetPosition() - here
    if (not best or line:Length() < best:Length()) and space.sees(self.object, enemy, self.assist) then best = line end
  end
  return best
end

local function on_fire(self, direction)
  if Time.Time() < self.ready_at then return end
  self.ready_at = Time.Time() + self.cooldown
  if self.assist > 0 then direction = aim(self) or direction end
  Prefab.Instantiate(self.shot, { position = self.object:GetPosition(), rotation = Quaternion.LookRotation(direction) })
  sound.play(self.sound, 0.25)
end

function M.OnCreate(self)
  self.ready_at = 0
  self.behavior:Subscribe("fire", on_fire)
end

return M
