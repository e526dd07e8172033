-- Hatches an enemy when an ember nearby is taken.
Script.Param("enemy", "game/gloom", { doc = "The prefab to hatch" })
Script.Param("range", 7, { min = 0, doc = "Metres" })

local M = {}

local function on_ember(self, position)
  local here = self.object:GetPosition()
  if here:Distance(position) > self.range then return end
  Net.Emit("effect", "hatch", here)
  Prefab.Instantiate(self.enemy, { position = here })
  self.object:Destroy()
end

function M.OnCreate(self)
  self.behavior:Subscribe("ember:taken", on_ember)
end

return M
