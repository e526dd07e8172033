-- World space from local transforms. Nothing is cached, so it is right at once after any write from either side.
local rotation = require("venus.math.rotation")
local store = require("venus.base.store")

local apply, multiply = rotation.apply, rotation.multiply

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

local function turn_out_of(slot, x, y, z, w)
  local q = store.rotation[slot]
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

-- A world rotation in the space of `slot`.
function space.turn_to_local(slot, x, y, z, w)
  if slot == 0 then return x, y, z, w end
  local px, py, pz, pw = world_rotation(slot)
  return multiply(-px, -py, -pz, pw, x, y, z, w)
end

-- A direction along the axes of `slot`, in the world's, with no scale.
function space.direction(slot, x, y, z)
  local qx, qy, qz, qw = world_rotation(slot)
  return apply(qx, qy, qz, qw, x, y, z)
end

space.rotation, space.to_world = world_rotation, to_world

return space
