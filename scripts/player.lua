-- Runs with the arrow keys.
Script.Param("speed", 6, { min = 0, doc = "Metres per second" })

local M = {}

local function push(negative, positive)
  return (Input.IsDown(positive) and 1 or 0) - (Input.IsDown(negative) and 1 or 0)
end

function M.FixedUpdate(self)
  local way = Vector3.right * push("left", "right") + Vector3.forward * push("down", "up")
  self.object:Translate(way:Normalized() * (self.speed * Time.DeltaTime()))
end

return M
