-- The sine and cosine of half an angle, which is what a quaternion holds. The C library would take two calls, and
-- most of the time of a script that turns something. These are as accurate, make no call and take no usual branch.
local ffi = require("ffi")

local abs, band, ceil, fmod, max, min, sqrt = math.abs, bit.band, math.ceil, math.fmod, math.max, math.min, math.sqrt

local STEPS = 512
local STEP, PER_DEGREE, HALF_RADIANS = 720 / STEPS, STEPS / 720, math.pi / 360
-- Adding this and taking it away rounds to a whole number.
local ROUNDER = 1.5 * 2 ^ 52
-- Not quite zero. So a half turn keeps its direction: -180 degrees reads back as that, and `Slerp` goes that way round.
local HALF_TURN_COSINE = math.cos(math.pi / 2)

-- The module holds the array, since the pointers do not.
local half_angle = { known = ffi.new("double[?]", 2 * STEPS), HALF_RADIANS = HALF_RADIANS }
local sines = ffi.cast("double *", half_angle.known)
local cosines = sines + STEPS
for i = 1 - STEPS / 2, STEPS / 2 do
  local half = i * STEP * HALF_RADIANS
  sines[i % STEPS], cosines[i % STEPS] = math.sin(half), math.cos(half)
end

-- The nearest step comes from the table, and the rest from a short series.
function half_angle.of_degrees(degrees)
  if abs(degrees) > 1e12 then degrees = fmod(degrees, 720) end
  local steps = degrees * PER_DEGREE + ROUNDER - ROUNDER
  local index, rest = band(steps, STEPS - 1), (degrees - steps * STEP) * HALF_RADIANS
  local sine, cosine, squared = sines[index], cosines[index], rest * rest
  local across, short = rest + rest * squared * (squared * (1 / 120) - 1 / 6), squared * (squared * (1 / 24) - 0.5)
  return sine + (sine * short + cosine * across), cosine + (cosine * short - sine * across)
end

-- For an angle within 90 degrees of zero, given by its own sine and cosine.
local function of_acute(sine, cosine)
  local half_cosine = sqrt(0.5 + 0.5 * cosine)
  return 0.5 * sine / half_cosine, half_cosine
end

-- The same for any angle. The two cases are blended, since a branch here would go either way.
function half_angle.of_any(sine, cosine)
  local small, large = of_acute(sine, abs(cosine))
  local obtuse, sign = ceil(-0.5 * cosine), max(-1, min(1, 1 / sine))
  return (1 - obtuse) * small + obtuse * sign * large, (1 - obtuse) * large + obtuse * (abs(small) + HALF_TURN_COSINE)
end

half_angle.of_acute = of_acute

return half_angle
