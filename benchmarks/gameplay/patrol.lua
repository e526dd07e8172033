-- A state machine: walks to its post, waits, runs home and turns on the spot.
local M = {}

function M.OnCreate(self)
  self.home = self.object:GetPosition()
  self.post, self.state, self.left = self.home + Vector3.new(1 + self.seed, 0, 2 * self.seed), "walk", 0
end

local function go(self, goal, speed, next_state)
  local position = Vector3.MoveTowards(self.object:GetPosition(), goal, speed * Time.DeltaTime())
  self.object:SetPosition(position)
  if Vector3.Distance(position, goal) < 0.01 then self.state, self.left = next_state, 0.2 + self.seed end
end

function M.Update(self)
  if self.state == "walk" then
    go(self, self.post, 2, "wait")
  elseif self.state == "run" then
    go(self, self.home, 5, "turn")
  else
    self.left = self.left - Time.DeltaTime()
    if self.state == "turn" then self.object:Rotate(Quaternion.Euler(0, 90 * Time.DeltaTime(), 0)) end
    if self.left < 0 then self.state = self.state == "wait" and "run" or "walk" end
  end
end

return M
