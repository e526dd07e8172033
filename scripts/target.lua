-- Falls once it has taken enough damage, and tells whoever cares. Params: health and points.

local M = {}

local function on_hit(self, damage)
  self.health = (self.health or 1) - damage
  if self.health > 0 then return end
  Events.Emit("fell", self.object, self.points or 1)
  self.object:Destroy()
end

function M.OnCreate(self)
  self.behavior:Subscribe("hit", on_hit)
end

return M
