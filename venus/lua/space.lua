-- World space from local transforms. Nothing is cached, so it is right at once after any write from either side.
-- The walks recurse, because the JIT inlines that, while a loop would end the trace of every caller.
local rotation = require("venus.rotation")
local store = require("venus.store")

local apply, multiply = rotation.apply, rotation.multiply

local space = {}

-- A point in the space of `slot`, in the world's. Slot 0 is the world.
local function to_world(slot, x, y, z)
  if slot == 0 then return x, y, z end
  local p, q, s = store.position[slot], store.rotation[slot], store.scale[slot]
  x, y, z = apply(q.x, q.y, q.z, q.w, x * s.x, y * s.y, z * s.z)
  return to_world(store.parent[slot], x + p.x, y + p.y, z + p.z)
end

-- A world point in the space of `slot`. An axis that is scaled to nothing gives 0.
local function to_local(slot, x, y, z)
  if slot == 0 then return x, y, z end
  x, y, z = to_local(store.parent[slot], x, y, z)
  local p, q, s = store.position[slot], store.rotation[slot], store.scale[slot]
  local sx, sy, sz = s.x, s.y, s.z
  x, y, z = apply(-q.x, -q.y, -q.z, q.w, x - p.x, y - p.y, z - p.z)
  return sx ~= 0 and x / sx or 0, sy ~= 0 and y / sy or 0, sz ~= 0 and z / sz or 0
end

-- A world displacement in the space of `slot`.
local function offset_to_local(slot, x, y, z)
  if slot == 0 then return x, y, z end
  x, y, z = offset_to_local(store.parent[slot], x, y, z)
  local q, s = store.rotation[slot], store.scale[slot]
  local sx, sy, sz = s.x, s.y, s.z
  x, y, z = apply(-q.x, -q.y, -q.z, q.w, x, y, z)
  return sx ~= 0 and x / sx or 0, sy ~= 0 and y / sy or 0, sz ~= 0 and z / sz or 0
end

local function turn_to_world(slot, x, y, z, w)
  if slot == 0 then return x, y, z, w end
  local q = store.rotation[slot]
  return turn_to_world(store.parent[slot], multiply(q.x, q.y, q.z, q.w, x, y, z, w))
end

function space.position(slot)
  local p = store.position[slot]
  return to_world(store.parent[slot], p.x, p.y, p.z)
end

local function world_rotation(slot)
  local q = store.rotation[slot]
  return turn_to_world(store.parent[slot], q.x, q.y, q.z, q.w)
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

space.rotation = world_rotation
space.to_world, space.to_local, space.offset_to_local = to_world, to_local, offset_to_local

return space
