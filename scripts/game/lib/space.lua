-- Questions about the level, and a smooth way to approach a value.
local SOLID = { mask = { "world" } }

local M = {}

-- The way from one object to another on the level, of length 1.
function M.heading(from, to)
  return ((to:GetPosition() - from:GetPosition()) * Vector3.new(1, 0, 1)):Normalized()
end

-- The nearest object that has `tag`. Given a `range` in metres, it must be within that, and not behind cover.
function M.nearest(object, tag, range)
  local eye, best, least = object:GetPosition(), nil, range or math.huge
  for _, other in ipairs(GameObject.FindAllWithTag(tag)) do
    local line = other:GetPosition() - eye
    local distance = line:Length()
    if distance <= least and not (range and distance > 0.5 and Physics.Raycast(eye, line, distance, SOLID)) then
      best, least = other, distance
    end
  end
  return best
end

-- Whether there is ground within `depth` metres below `point`.
function M.has_ground(point, depth)
  return Physics.Raycast(point, Vector3.down, depth, SOLID) ~= nil
end

-- A `t` for Lerp and Slerp that closes a gap equally fast at any frame rate.
function M.ease(rate)
  return 1 - math.exp(-rate * Time.DeltaTime())
end

-- Turns `object` a little towards a level direction. Call it each frame or step.
function M.turn(object, direction)
  if direction == Vector3.zero then return end
  object:SetRotation(object:GetRotation():Slerp(Quaternion.LookRotation(direction), M.ease(16)))
end

return M
