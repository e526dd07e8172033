local wave = require("lib.wave")

local Flicker = {}

function Flicker.OnCreate(self)
  print(self.behavior:GetScriptName() .. " burns " .. self.color)
end

function Flicker.Update(self)
  Light.Get(self.object):SetIntensity(1 + wave(Time.Time()))
end

return Flicker
