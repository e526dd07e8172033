-- Hit points, for the player and enemies alike.
-- Its object hears "hurt" and "heal", and is sent "health"(points, max) after each change and "died" after the last.
local effects = require("game.lib.effects")
local sound = require("game.lib.sound")

Script.Param("max", 3, { min = 1 })
Script.Param("grace", 0, { min = 0, doc = "Seconds after a hit in which no other counts" })
Script.Param("skin", "Body", { type = "object", doc = "The mesh that flashes" })
Script.Param("flash", Color.new(1, 1, 1))
Script.Param("sound", "game/hit.wav", { type = "asset" })

local M = {}

local function set(self, points)
  self.points = points
  Events.Send(self.object, "health", points, self.max)
end

local function unflash(self)
  Mesh.Get(self.skin):SetColor(self.color)
end

local function on_hurt(self)
  if self.points == 0 or Time.Time() < self.safe_until then return end
  self.safe_until = Time.Time() + self.grace
  Mesh.Get(self.skin):SetColor(self.flash)
  self.behavior:After(math.max(self.grace, 0.08), unflash)
  sound.play(self.sound, 0.6)
  set(self, self.points - 1)
  if self.points > 0 then return end
  effects.burst(self.object:GetPosition(), self.color, 16)
  sound.play("game/pop", 0.7)
  Events.Send(self.object, "died")
end

local function on_heal(self)
  set(self, math.min(self.points + 1, self.max))
end

local function on_started(self)
  set(self, self.max)
end

function M.OnCreate(self)
  self.points, self.safe_until = self.max, 0
  self.color = Mesh.Get(self.skin):GetColor()
  self.behavior:Subscribe("hurt", on_hurt)
  self.behavior:Subscribe("heal", on_heal)
  self.behavior:Subscribe("game:started", on_started)
end

return M
