-- Sinks into the floor while any plate is pressed.
local DROP, SPEED = Vector3.new(0, -2.6, 0), 10

local function plate_changed(self, plate, pressed)
  self.pressed[plate] = pressed or nil
end

local M = {}

function M.OnCreate(self)
  self.shut, self.pressed = self.object:GetPosition(), {}
  self.behavior:Subscribe("plate", plate_changed)
end

function M.FixedUpdate(self)
  local goal = next(self.pressed) and self.shut + DROP or self.shut
  self.object:SetPosition(self.object:GetPosition():MoveTowards(goal, SPEED * Time.DeltaTime()))
end

return M
