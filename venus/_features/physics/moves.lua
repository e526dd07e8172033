-- Tells whether a query can do without the moves that physics has yet to take in, which costs far more than a ray.
local ffi = require("ffi")
local config = require("venus.config").features.physics
local space = require("venus.math.space")
local store = require("venus.base.store")

local abs, max, min = math.abs, math.max, math.min
local extents = ffi.cast("struct { double *by_slot; int32_t count; } *", config.extents)
-- Past so many moves, taking them in is the quicker way.
local MOST = 256
-- For the smallest size of a shape, and for the rounding of Rapier's floats, which grows with distance.
local MARGIN, ROUNDING = 0.01, 1e-5

local function largest_scale(slot, found, ...)
  if slot == 0 then return found end
  local s = store.scale[slot]
  return largest_scale(store.parent[slot], found * max(abs(s.x), abs(s.y), abs(s.z)))
end

local function are_all_far(x, y, z, dx, dy, dz, reach, radius, ignore)
  radius = radius + MARGIN + ROUNDING * (abs(x) + abs(y) + abs(z))
  for i = 0, store.moves - 1 do
    local slot = store.moved[i]
    local extent = slot < extents.count and extents.by_slot[slot] or 0
    if extent == 0 then return false end
    local px, py, pz = space.position(slot)
    local near = radius + extent * largest_scale(slot, 1) + ROUNDING * (abs(px) + abs(py) + abs(pz))
    px, py, pz = px - x, py - y, pz - z
    local along = min(max(px * dx + py * dy + pz * dz, 0), reach)
    px, py, pz = px - dx * along, py - dy * along, pz - dz * along
    local is_far = px * px + py * py + pz * pz > near * near
    if not is_far and slot ~= ignore then return false end
  end
  return true
end

-- Gives 1 if no object has moved to within `radius` of a stretch of a ray, or else 0. It is for Python to see whether
-- one has moved away.
return function(x, y, z, dx, dy, dz, reach, radius, ignore)
  return store.moves > 0 and store.moves <= MOST and are_all_far(x, y, z, dx, dy, dz, reach, radius, ignore) and 1 or 0
end
