-- Loses its lid after a while, and spills coins.
Script.Param("coins", 0, { min = 0, max = 20 })
Script.Param("metal", "copper", { choices = { "copper", "silver", "gold" } })
Script.Param("delay", 1, { min = 0, doc = "Seconds until it opens" })
Script.Param("spacing", Vector3.new(0, 0.5, 0), { doc = "From each coin to the next" })
Script.Param("lid", "Lid", { type = "object", doc = "By default, its own child" })

local M = {}

function M.OnCreate(self)
  self.opens = Time.Time() + self.delay
end

function M.Update(self)
  if Time.Time() < self.opens then return end
  if self.lid then self.lid:Destroy() end
  for i = 1, self.coins do
    Prefab.Instantiate("coin", {
      parent = self.object,
      position = self.spacing * i,
      params = { spin = { speed = 90 * i } },
    })
  end
  print(("%s spills %d %s"):format(self.object:GetName(), self.coins, self.metal))
  self.behavior:SetEnabled(false)
end

return M
