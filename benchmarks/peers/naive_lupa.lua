-- The script that naive_lupa.py runs.
local Spin = {}
Spin.__index = Spin

function Spin:Update()
  local angle = Time.Time() * self.speed
  self.object:SetLocalRotation(Quaternion.AngleAxis(angle, Vector3.Up))
end

return function(object, speed)
  return setmetatable({ object = object, speed = speed }, Spin)
end
