-- Hit points, for keepers and enemies alike. Its object hears "hurt", and "heal" with an item.
-- When they run out, an enemy is destroyed, and a keeper is announced with "keeper:out".
Script.RunOn("server")

Script.Param("max", 3, { min = 1 })
Script.Param("grace", 0, { min = 0, doc = "Seconds after a hit in which no other counts" })
Script.Param("skin", "Body", { type = "object", doc = "The mesh that flashes" })
Script.Param("flash", Color.new(1, 1, 1))
Script.Param("effect", "hit", { doc = "Of a hit" })

local M = {}

local function on_hurt(self)
  if self.points == 0 or Time.Time() < self.safe_until then return end
  self.points, self.safe_until = self.points - 1, Time.Time() + self.grace
  Mesh.Get(self.skin):SetEmissive(self.flash)
  self.behavior:Tween(Mesh.Get(self.skin), { emissive = "#000000" }, math.max(self.grace, 0.15))
  Net.Emit("effect", self.points > 0 and self.effect or "death", self.object:GetPosition())
  if self.points > 0 then return end
  if self.object:HasTag("enemy") then self.object:Destroy() else Events.Emit("keeper:out", self.object) end
end

local function on_heal(self, item)
  self.points = math.min(self.points + item.points, self.max)
end

function M.OnCreate(self)
  self.points, self.safe_until = self.max, 0
  self.behavior:Subscribe("hurt", on_hurt)
  self.behavior:Subscribe("heal", on_heal)
end

return M
