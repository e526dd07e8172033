-- The goal. It counts the embers, and is lit when the player comes with them all.
local effects = require("game.lib.effects")

Script.Param("flame", "Flame", { type = "object" })
Script.Param("color", Color.Hex("#ffd166"), { doc = "Of its sparks" })

local M = {}

local function announce(self)
  Events.Emit("beacon:embers", self.embers, self.needed)
end

local function on_started(self)
  self.embers, self.needed, self.started_at = 0, #GameObject.FindAllWithTag("ember"), Time.Time()
  announce(self)
end

local function on_ember(self)
  self.embers = self.embers + 1
  announce(self)
end

local function sparkle(self)
  if self.flame:IsActive() then effects.burst(self.flame:GetPosition(), self.color, 3) end
end

function M.OnCreate(self)
  self.behavior:Subscribe("game:started", on_started)
  self.behavior:Subscribe("ember:taken", on_ember)
  self.behavior:Every(0.1, sparkle)
end

function M.OnTriggerEnter(self)
  if self.flame:IsActive() or self.embers < self.needed then return end
  self.flame:SetActive(true)
  Events.Emit("game:won", Time.Time() - self.started_at)
end

return M
