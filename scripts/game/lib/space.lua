-- Questions about the level, and a smooth way to approach a value.
local layers = require("game.lib.layers")

local SOLID = { mask = { layers.WORLD } }

local M = {}

-- The way from one point to another on the level, of length 1.
function M.heading(from, to)
  return Vector3.new(to.x - from.x, 0, to.z - from.z):Normalized()
end

-- Whether `target` is active, within `range` metres of `object`, and not behind cover.
function M.sees(object, target, range)
  if not target:IsActive() then return false end
  local eye = object:GetPosition()
  local line = target:GetPosition() - eye
  local distance = line:Length()
  return distance <= range and (distance < 0.5 or not Physics.Raycast(eye, line, distance, SOLID))
end

-- Whether there is ground within `depth` metres below `point`.
function M.has_ground(point, depth)
  return Physics.Raycast(point, -Vector3.up, depth, SOLID) ~= nil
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
