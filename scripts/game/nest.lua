-- Hatches an enemy when an ember nearby is taken.
local effects = require("game.lib.effects")

Script.Param("enemy", "game/gloom", { doc = "The prefab to hatch" })
Script.Param("range", 7, { min = 0, doc = "Metres" })
Script.Param("color", Color.Hex("#5b3a8e"), { doc = "Of its debris" })

local M = {}

local function on_ember(self, position)
  local here = self.object:GetPosition()
  if here:Distance(position) > self.range then return end
  effects.burst(here, self.color, 10)
  Prefab.Instantiate(self.enemy, { position = here })
  self.object:Destroy()
end

function M.OnCreate(self)
  self.behavior:Subscribe("ember:taken", on_ember)
end

return M
