-- Hits the first object tagged "target" twice a second, and keeps the score.

local M = {}

local function shoot()
  local target = GameObject.FindAllWithTag("target")[1]
  if target then Events.Send(target, "hit", 1) end
end

local function on_fell(self, target, points)
  self.score = self.score + points
  print(("%s falls: %d points"):format(target:GetName(), self.score))
end

function M.OnCreate(self)
  self.score = 0
  self.behavior:Every(0.5, shoot)
  self.behavior:Subscribe("fell", on_fell)
end

return M
