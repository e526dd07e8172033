-- Glows, and tells the gate, while a hero stands on it.
local M = {}

local function weigh(self, hero, on)
  self.heroes[hero] = on
  local pressed = next(self.heroes) ~= nil
  Mesh.Get(self.object:Find("Top")):SetEmissive(pressed and "#806020" or "#000000")
  Events.Emit("plate", self.object, pressed)
end

function M.OnCreate(self)
  self.heroes = {}
end

function M.OnTriggerEnter(self, other)
  if other:HasTag("hero") then weigh(self, other, true) end
end

function M.OnTriggerExit(self, other)
  weigh(self, other, nil)
end

return M
