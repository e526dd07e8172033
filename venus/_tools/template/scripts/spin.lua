-- Turns its object about its own Y axis. The action "reverse" turns it the other way.
Script.Param("speed", 90, { min = -720, max = 720, doc = "Degrees per second" })

---@type Script|table
local M = {}

function M.Update(self)
  if Input.WasPressed("reverse") then self.speed = -self.speed end
  self.object:Rotate(Quaternion.AngleAxis(self.speed * Time.DeltaTime(), Vector3.up))
end

return M
