local flames = require("data.flames")
local wave = require("lib.wave")

local Flicker = {}

function Flicker.OnCreate(self)
  print(self.behavior:GetScriptName() .. " burns " .. self.color)
end

function Flicker.Update(self)
  local flame = flames[self.color] or flames.amber
  Light.Get(self.object):SetIntensity(1 + wave(Time.Time() * flame.flickers_per_second))
end

return Flicker
