-- A trigger that is used up by the first thing to enter it. Its collider's mask admits only the player.
local effects = require("game.lib.effects")
local sound = require("game.lib.sound")

Script.Param("emit", nil, { type = "string", doc = "An event for everyone, with the pickup's position" })
Script.Param("send", nil, { type = "string", doc = "An event for whoever took it" })
Script.Param("color", Color.Hex("#ffb02e"), { doc = "Of its debris" })

local M = {}

function M.OnTriggerEnter(self, other)
  local here = self.object:GetPosition()
  self.object:Destroy()
  effects.burst(here + Vector3.up, self.color, 14)
  sound.play("game/pickup", 0.7)
  if self.emit then Events.Emit(self.emit, here) end
  if self.send then Events.Send(other, self.send) end
end

return M
