-- Plays the effects of data/effects.yaml. One emitter serves them all, since particles outlast a change to it.
Script.RunOn("client")
local effects = require("game.data.effects")

local EARSHOT = 90 -- Metres.

local M = {}

local function play(self, name, position)
  local effect, emitter = effects[name], assert(Particles.Get(self.object))
  if effect.sound then Audio.PlayAt(effect.sound, position, effect.volume, "effects", EARSHOT) end
  if not effect.count then return end
  self.object:SetPosition(position)
  emitter:SetColor(effect.color)
  emitter:Burst(effect.count)
end

function M.OnCreate(self)
  self.behavior:Subscribe("effect", play)
end

return M
