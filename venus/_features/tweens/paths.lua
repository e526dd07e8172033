-- The ways from one value to another. A value is four numbers, of which the unused are 0.
local half_angle = require("venus.math.half_angle")
local rotation = require("venus.math.rotation")

local abs, atan, max, sqrt = math.abs, math.atan, math.max, math.sqrt
local half_of_degrees, multiply, from_euler = half_angle.of_degrees, rotation.multiply, rotation.from_euler

local TINY, NOISE = 1e-300, 1e-6

---@class Path
---@field plan fun(row: ffi.cdata*, from: number[], to: number[]) fills a row's `from` and `span`
---@field at fun(row: ffi.cdata*, share: number): number, number, number, number
---@field exact fun(a: number, b: number, c: number, d: number): number, number, number, number one of its two ends

---@type table<string, Path>
local paths = {}

local function plan_line(row, from, to)
  local start, span = row.from, row.span
  start[0], start[1], start[2], start[3] = from[1], from[2], from[3], from[4]
  span[0], span[1], span[2], span[3] = to[1] - from[1], to[2] - from[2], to[3] - from[3], to[4] - from[4]
end

local function same(a, b, c, d)
  return a, b, c, d
end

paths.line = { plan = plan_line, exact = same }

function paths.line.at(row, share)
  local from, span = row.from, row.span
  return from[0] + span[0] * share, from[1] + span[1] * share, from[2] + span[2] * share, from[3] + span[3] * share
end

-- Between quaternions, the shorter way round. The span is an axis and degrees.
paths.arc = { exact = same }

function paths.arc.plan(row, from, to)
  local x, y, z, w = multiply(-from[1], -from[2], -from[3], from[4], unpack(to))
  local sine = max(sqrt(x * x + y * y + z * z), TINY)
  for i = 1, 4 do row.from[i - 1] = from[i] end
  row.span[0], row.span[1], row.span[2] = x / sine, y / sine, z / sine
  row.span[3] = atan(sine / (w + TINY)) / half_angle.HALF_RADIANS
end

function paths.arc.at(row, share)
  local from, span = row.from, row.span
  local sine, cosine = half_of_degrees(span[3] * share)
  return multiply(from[0], from[1], from[2], from[3], span[0] * sine, span[1] * sine, span[2] * sine, cosine)
end

-- Between two sets of angles, each on its own, so that it can go the long way or round and round.
paths.angles = { plan = plan_line, exact = from_euler }

function paths.angles.at(row, share)
  local from, span = row.from, row.span
  return from_euler(from[0] + span[0] * share, from[1] + span[1] * share, from[2] + span[2] * share)
end

-- An angle within a half turn of zero, or the same a turn on if that keeps a goal of up to a turn within a turn.
local function start_for(angle, goal)
  angle = (angle + 180) % 360 - 180
  local turned = angle + (goal > angle and 360 or -360)
  local is_too_far = abs(goal - angle) > 360 + NOISE and abs(goal) <= 360
  return (is_too_far or abs(angle) > 180 - NOISE and angle * goal < 0) and turned or angle
end

local function apart(angles, goal)
  local total = 0
  for i = 1, 3 do total = total + abs((angles[i] - goal[i] + 180) % 360 - 180) end
  return total
end

-- A rotation has two sets of angles. Gives the one that is more like the goal.
function paths.angles.start(quaternion, goal)
  local x, y, z = rotation.to_euler(unpack(quaternion))
  local angles, other = { x, y, z, 0 }, { 180 - x, y + 180, z + 180, 0 }
  if apart(other, goal) < apart(angles, goal) - NOISE then angles = other end
  for i = 1, 3 do angles[i] = start_for(angles[i], goal[i]) end
  return angles
end

return paths
