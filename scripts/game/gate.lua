-- Its hinge's motor holds it shut until the last ember is taken, and then swings it open.
local M = {}

local function open(self)
  Joint.Get(self.object):SetMotorSpeed(60)
  Net.Emit("effect", "gate", self.object:GetPosition())
end

function M.OnCreate(self)
  self.behavior:Subscribe("embers:gathered", open)
end

return M
