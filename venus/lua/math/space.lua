-- World space from local transforms. Nothing is cached, so it is right at once after any write from either side.
local rotation = require("venus.math.rotation")
local store = require("venus.base.store")

local abs, max, unit = math.abs, math.max, require("venus.math.lengths").unit
local apply, look, multiply = rotation.apply, rotation.look, rotation.multiply

-- An axis that is flatter than this, beside the longest, has no direction left.
local FLAT = 1e-100

local space = {}

-- The walks recurse, because the JIT inlines that, while a loop would end the trace of every caller. So would a trace
-- that began in a walk, but none begins in a function that takes `...`. Slot 0 is the world.

-- Inlining has limits, so levels past this many go through plain recursion, which gets traces of its own.
local NEAR = 8

local function far_up(step, slot, x, y, z, w)
  if slot == 0 then return x, y, z, w end
  return far_up(step, store.parent[slot], step(slot, x, y, z, w))
end

local function far_down(step, slot, x, y, z)
  if slot ~= 0 then x, y, z = step(slot, far_down(step, store.parent[slot], x, y, z)) end
  return x, y, z
end

-- Passes the values through `step`, at `slot` and then at each of its ancestors.
local function up(step, room, slot, ...)
  if slot == 0 then return ... end
  if room == 0 then return far_up(step, slot, ...) end
  return up(step, room - 1, store.parent[slot], step(slot, ...))
end

local function along(step, x, y, z, slot, ...)
  if not slot then return x, y, z end
  x, y, z = step(slot, x, y, z)
  return along(step, x, y, z, ...)
end

-- The other way, from the root to `slot`. The way there is gathered in `...`, as only tail calls inline deeply.
local function down(step, room, x, y, z, slot, ...)
  if slot ~= 0 then
    if room > 0 then return down(step, room - 1, x, y, z, store.parent[slot], slot, ...) end
    x, y, z = far_down(step, slot, x, y, z)
  end
  return along(step, x, y, z, ...)
end

local function point_out_of(slot, x, y, z)
  local p, q, s = store.position[slot], store.rotation[slot], store.scale[slot]
  x, y, z = apply(q.x, q.y, q.z, q.w, x * s.x, y * s.y, z * s.z)
  return x + p.x, y + p.y, z + p.z
end

-- Whether its scale leaves every direction as it is.
local function is_even(slot)
  local s = store.scale[slot]
  return abs(s.x - s.y) + abs(s.x - s.z) + (abs(s.x) - s.x) == 0
end

local function share(part, longest)
  part = part / longest
  return abs(part) < FLAT and 1 or part
end

-- What an uneven scale does to directions. It can always be undone.
local function stretch_of(slot)
  local s = store.scale[slot]
  local longest = max(abs(s.x), abs(s.y), abs(s.z))
  return share(s.x, longest), share(s.y, longest), share(s.z, longest)
end

-- The rotation that faces, and leans, as a stretched model does.
local function stretched(x, y, z, w, sx, sy, sz)
  local fx, fy, fz = apply(x, y, z, w, 0, 0, -1)
  local ux, uy, uz = apply(x, y, z, w, 0, 1, 0)
  local nx, ny, nz, nw = look(fx * sx, fy * sy, fz * sz, ux * sx, uy * sy, uz * sz)
  local sign = nx * x + ny * y + nz * z + nw * w < 0 and -1 or 1
  return nx * sign, ny * sign, nz * sign, nw * sign
end

local function turn_into(slot, x, y, z, w)
  local q = store.rotation[slot]
  x, y, z, w = multiply(-q.x, -q.y, -q.z, q.w, x, y, z, w)
  if not is_even(slot) then
    local sx, sy, sz = stretch_of(slot)
    x, y, z, w = stretched(x, y, z, w, 1 / sx, 1 / sy, 1 / sz)
  end
  return x, y, z, w
end

local function axis_out_of(slot, x, y, z)
  local q = store.rotation[slot]
  if not is_even(slot) then
    local sx, sy, sz = stretch_of(slot)
    x, y, z = unit(x * sx, y * sy, z * sz)
  end
  x, y, z = apply(q.x, q.y, q.z, q.w, x, y, z)
  return x, y, z
end

local function stays_even(slot, even)
  return even and is_even(slot)
end

local function turn_out_of(slot, x, y, z, w)
  local q = store.rotation[slot]
  if not is_even(slot) then x, y, z, w = stretched(x, y, z, w, stretch_of(slot)) end
  x, y, z, w = multiply(q.x, q.y, q.z, q.w, x, y, z, w)
  return x, y, z, w
end

-- An axis that is scaled to nothing gives 0.
local function offset_into(slot, x, y, z)
  local q, s = store.rotation[slot], store.scale[slot]
  local sx, sy, sz = s.x, s.y, s.z
  x, y, z = apply(-q.x, -q.y, -q.z, q.w, x, y, z)
  return sx ~= 0 and x / sx or 0, sy ~= 0 and y / sy or 0, sz ~= 0 and z / sz or 0
end

local function point_into(slot, x, y, z)
  local p = store.position[slot]
  x, y, z = offset_into(slot, x - p.x, y - p.y, z - p.z)
  return x, y, z
end

-- A point in the space of `slot`, in the world's.
local function to_world(slot, x, y, z)
  x, y, z = up(point_out_of, NEAR, slot, x, y, z)
  return x, y, z
end

-- A world point in the space of `slot`.
function space.to_local(slot, x, y, z)
  x, y, z = down(point_into, NEAR, x, y, z, slot)
  return x, y, z
end

-- A world displacement in the space of `slot`.
function space.offset_to_local(slot, x, y, z)
  x, y, z = down(offset_into, NEAR, x, y, z, slot)
  return x, y, z
end

function space.position(slot)
  local p = store.position[slot]
  return to_world(store.parent[slot], p.x, p.y, p.z)
end

local function world_rotation(slot)
  local q = store.rotation[slot]
  local x, y, z, w = up(turn_out_of, NEAR, store.parent[slot], q.x, q.y, q.z, q.w)
  return x, y, z, w
end

local function turn_down(slot, x, y, z, w, ...)
  if slot ~= 0 then x, y, z, w = turn_into(slot, turn_down(store.parent[slot], x, y, z, w)) end
  return x, y, z, w
end

-- A world rotation in the space of `slot`.
function space.turn_to_local(slot, x, y, z, w)
  if slot == 0 then return x, y, z, w end
  if not up(stays_even, NEAR, slot, true) then
    x, y, z, w = turn_down(slot, x, y, z, w)
    return x, y, z, w
  end
  local px, py, pz, pw = world_rotation(slot)
  return multiply(-px, -py, -pz, pw, x, y, z, w)
end

-- One of its axes as its ancestors show it, of length 1.
local function axis(slot, x, y, z)
  local q = store.rotation[slot]
  x, y, z = up(axis_out_of, NEAR, store.parent[slot], apply(q.x, q.y, q.z, q.w, x, y, z))
  return x, y, z
end

-- So many metres along each of those.
function space.direction(slot, x, y, z)
  if up(stays_even, NEAR, store.parent[slot], true) then
    x, y, z = axis(slot, x, y, z)
    return x, y, z
  end
  local ax, ay, az = axis(slot, 1, 0, 0)
  local bx, by, bz = axis(slot, 0, 1, 0)
  local cx, cy, cz = axis(slot, 0, 0, 1)
  return x * ax + y * bx + z * cx, x * ay + y * by + z * cy, x * az + y * bz + z * cz
end

space.axis, space.rotation, space.to_world = axis, world_rotation, to_world

return space
