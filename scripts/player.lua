-- Runs with the arrow keys. Param: speed, in metres per second.
local M = {}

local function push(negative, positive)
  return (Input.IsDown(positive) and 1 or 0) - (Input.IsDown(negative) and 1 or 0)
end

function M.FixedUpdate(self)
  local way = Vector3.right * push("left", "right") + Vector3.forward * push("down", "up")
  self.object:Translate(way:Normalized() * ((self.speed or 6) * Time.DeltaTime()))
end

return M
