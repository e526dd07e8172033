-- Vector lengths on plain numbers. Standing still and having arrived are everyday cases, so neither takes a branch.
local abs, floor, max, min, sqrt = math.abs, math.floor, math.max, math.min, math.sqrt

-- Added to a divisor that may be zero. Any other is too large to be changed by it.
local TINY = 1e-150

local lengths = {}

-- Of length 1, or zero. It holds for lengths whose square would overflow or vanish.
local function unit(x, y, z)
  local squared, size = x * x + y * y + z * z, abs(x) + abs(y) + abs(z)
  -- The product is positive for a size between 0 and 1e-99, but not at 0.
  if not (squared < 1e200) or size * 1e300 * (1e-99 - size) > 0 then -- luacheck: ignore 581 (NaN goes in too)
    local largest = max(abs(x), abs(y), abs(z))
    if largest == 0 then return 0, 0, 0 end
    x, y, z = x / largest, y / largest, z / largest
    squared = x * x + y * y + z * z
  end
  local length = sqrt(squared) + TINY
  return x / length, y / length, z / length
end

-- The same, and whether there is a direction at all.
function lengths.direction(x, y, z)
  x, y, z = unit(x, y, z)
  return x, y, z, abs(x) + abs(y) + abs(z) ~= 0
end

-- The share of what is `left` that a step covers, and 1 if that is all of it or else 0.
function lengths.progress(step, left)
  local share = min(1, step / (left + TINY))
  return share, (max(0, floor(share)))
end

lengths.unit = unit

return lengths
