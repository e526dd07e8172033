-- A 3D object's transform. All of it stays in Lua, so the JIT compiles a script and these into one trace.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local rotation = require("venus.math.rotation")
local space = require("venus.math.space")
local store = require("venus.base.store")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

local G, Q, V, KEY = types.GameObject, types.Quaternion, types.Vector3, types.KEY
local abs, huge, istype, wrong = math.abs, math.huge, ffi.istype, expect.wrong
-- Compiled code holds a local function as a constant, but checks a table's field at every call.
local from_euler, look, to_euler = rotation.from_euler, rotation.look, rotation.to_euler
local multiply, normalize = rotation.multiply, rotation.normalize
local world_direction, world_position, world_rotation = space.direction, space.position, space.rotation
local offset_to_local, turn_to_local = space.offset_to_local, space.turn_to_local
local to_local, to_world, world_axis = space.to_local, space.to_world, space.axis

local class = require("venus.api.object")("GameObject")

---A 3D object. Getters give copies; on a stale handle they give nil, and setters do nothing.
---@class GameObject : Object
local GameObject = class.methods

local function slot_of(object)
  if not istype(G, object) then wrong(0, "a GameObject", object) end
  return object[KEY]
end

local function not_finite(value)
  blame.raise("argument 1 must be finite, got " .. tostring(value))
end

local function is_finite(x, y, z)
  return x * 0 + y * 0 + z * 0 == 0
end

local function vector(v)
  if not istype(V, v) then wrong(1, "a Vector3", v) end
  return v.x, v.y, v.z
end

local function finite_vector(v)
  local x, y, z = vector(v)
  if not is_finite(x, y, z) then not_finite(v) end
  return x, y, z
end

local function is_in_world(axes)
  if type(axes) == "nil" or axes == "self" or axes == "local" then return false end
  if type(axes) ~= "string" then wrong(2, '"self" or "world"', axes) end
  if axes ~= "world" then blame.raise(('argument 2 must be "self" or "world", got "%s"'):format(axes:sub(1, 80))) end
  return true
end

local function unit_quaternion(q)
  if not istype(Q, q) then wrong(1, "a Quaternion", q) end
  local x, y, z, w = q.x, q.y, q.z, q.w
  local squared = x * x + y * y + z * z + w * w
  if abs(squared - 1) < 1e-12 then return x, y, z, w end
  if squared == 0 then blame.raise("a Quaternion of zeros is no rotation; use Quaternion.identity") end
  if not (squared < huge) then not_finite(q) end -- luacheck: ignore 581 (NaN must fail)
  return normalize(x, y, z, w)
end

local WATCHED, LISTED = 1, 2

local function touch(slot)
  store.stamp[slot] = store.epoch
  if store.watched[slot] == WATCHED then
    store.watched[slot], store.moved[store.moves], store.moves = LISTED, slot, store.moves + 1
  end
end

class.touch = touch

local function put_vector(column, slot, x, y, z)
  if slot == 0 then return end
  if transaction.open then transaction.open.keep_transform(slot) end
  local row = column[slot]
  row.x, row.y, row.z = x, y, z
  touch(slot)
end

local function put_rotation(slot, x, y, z, w)
  if slot == 0 then return end
  if transaction.open then transaction.open.keep_transform(slot) end
  local row = store.rotation[slot]
  row.x, row.y, row.z, row.w = x, y, z, w
  touch(slot)
end

-- For a result of arithmetic, which may have overflowed.
local function put_position(slot, x, y, z)
  if not is_finite(x, y, z) then blame.raise("the position would not be finite") end
  put_vector(store.position, slot, x, y, z)
end

local function get_vector(column, slot)
  if slot == 0 then return nil end
  local row = column[slot]
  return (V(row.x, row.y, row.z))
end

local function get_axis(slot, x, y, z)
  if slot == 0 then return nil end
  return (V(world_axis(slot, x, y, z)))
end

---Its position, relative to its parent.
---@return Vector3
function GameObject:GetLocalPosition()
  return (get_vector(store.position, slot_of(self)))
end

---Places it, relative to its parent.
---@param position Vector3
function GameObject:SetLocalPosition(position)
  put_vector(store.position, slot_of(self), finite_vector(position))
end

---Its scale, relative to its parent.
---@return Vector3
function GameObject:GetLocalScale()
  return (get_vector(store.scale, slot_of(self)))
end

---Scales it, relative to its parent.
---@param scale Vector3
function GameObject:SetLocalScale(scale)
  put_vector(store.scale, slot_of(self), finite_vector(scale))
end

---Its rotation, relative to its parent.
---@return Quaternion
function GameObject:GetLocalRotation()
  local slot = slot_of(self)
  if slot == 0 then return nil end
  local q = store.rotation[slot]
  return (Q(q.x, q.y, q.z, q.w))
end

---Sets its rotation, relative to its parent. The quaternion is normalised; one of all zeros is an error.
---@param turn Quaternion
function GameObject:SetLocalRotation(turn)
  put_rotation(slot_of(self), unit_quaternion(turn))
end

---Its local rotation as angles; see `Quaternion.Euler`.
---@return Vector3 degrees
function GameObject:GetLocalEulerAngles()
  local slot = slot_of(self)
  if slot == 0 then return nil end
  local q = store.rotation[slot]
  return (V(to_euler(q.x, q.y, q.z, q.w)))
end

---Sets its local rotation from angles.
---@param degrees Vector3 applied about Z, then X, then Y
function GameObject:SetLocalEulerAngles(degrees)
  put_rotation(slot_of(self), from_euler(finite_vector(degrees)))
end

---Its position in the world.
---@return Vector3
function GameObject:GetPosition()
  local slot = slot_of(self)
  if slot == 0 then return nil end
  return (V(world_position(slot)))
end

---Places it in the world.
---@param position Vector3
function GameObject:SetPosition(position)
  local slot = slot_of(self)
  put_position(slot, to_local(store.parent[slot], finite_vector(position)))
end

---Its rotation in the world.
---@return Quaternion
function GameObject:GetRotation()
  local slot = slot_of(self)
  if slot == 0 then return nil end
  return (Q(world_rotation(slot)))
end

---Sets its rotation in the world. The quaternion is normalised; one of all zeros is an error.
---@param turn Quaternion
function GameObject:SetRotation(turn)
  local slot = slot_of(self)
  put_rotation(slot, turn_to_local(store.parent[slot], unit_quaternion(turn)))
end

---Moves it along its own axes, in metres of the world, whatever its or its ancestors' scale.
---@param offset Vector3
---@param axes ("self"|"world")? "world" to move it along the world's instead
function GameObject:Translate(offset, axes)
  local slot, x, y, z = slot_of(self), finite_vector(offset)
  if not is_in_world(axes) then x, y, z = world_direction(slot, x, y, z) end
  x, y, z = offset_to_local(store.parent[slot], x, y, z)
  local p = store.position[slot]
  put_position(slot, p.x + x, p.y + y, p.z + z)
end

---Turns it about its own axes.
---@param turn Quaternion
---@param axes ("self"|"world")? "world" to turn it about the world's instead
function GameObject:Rotate(turn, axes)
  local slot, x, y, z, w = slot_of(self), unit_quaternion(turn)
  if is_in_world(axes) then
    x, y, z, w = turn_to_local(store.parent[slot], multiply(x, y, z, w, world_rotation(slot)))
  else
    local q = store.rotation[slot]
    x, y, z, w = multiply(q.x, q.y, q.z, q.w, x, y, z, w)
  end
  -- One step of Newton's method is enough to keep rounding from adding up over many turns.
  local mend = 1.5 - 0.5 * (x * x + y * y + z * z + w * w)
  put_rotation(slot, x * mend, y * mend, z * mend, w * mend)
end

---Points its forward axis at a point in the world. Looking at its own position does nothing.
---@param point Vector3
---@param up Vector3? the direction that its top leans to; by default, it stays upright
function GameObject:LookAt(point, up)
  local slot, ux, uy, uz = slot_of(self), 0, 1, 0
  local x, y, z = finite_vector(point)
  if type(up) ~= "nil" then
    expect.finite_vector(2, V, up)
    ux, uy, uz = up.x, up.y, up.z
  end
  local px, py, pz = world_position(slot)
  x, y, z = x - px, y - py, z - pz
  if not is_finite(x, y, z) then blame.raise("the direction would not be finite") end
  if x ~= 0 or y ~= 0 or z ~= 0 then
    put_rotation(slot, turn_to_local(store.parent[slot], look(x, y, z, ux, uy, uz)))
  end
end

---Its -Z axis in the world, of length 1.
---@return Vector3
function GameObject:GetForward()
  return (get_axis(slot_of(self), 0, 0, -1))
end

---Its +X axis in the world, of length 1.
---@return Vector3
function GameObject:GetRight()
  return (get_axis(slot_of(self), 1, 0, 0))
end

---Its +Y axis in the world, of length 1.
---@return Vector3
function GameObject:GetUp()
  return (get_axis(slot_of(self), 0, 1, 0))
end

---A point in its own space, in the world's.
---@param point Vector3
---@return Vector3
function GameObject:TransformPoint(point)
  local slot, x, y, z = slot_of(self), vector(point)
  if slot == 0 then return nil end
  return (V(to_world(slot, x, y, z)))
end

---A point in the world, in its own space.
---@param point Vector3
---@return Vector3
function GameObject:InverseTransformPoint(point)
  local slot, x, y, z = slot_of(self), vector(point)
  if slot == 0 then return nil end
  return (V(to_local(slot, x, y, z)))
end

for key in ([[
  SetLocalPosition SetLocalScale SetLocalRotation SetLocalEulerAngles SetPosition SetRotation Translate Rotate LookAt
]]):gmatch("%S+") do
  transaction.aware[GameObject[key]] = true
end

return classes.declare(class)
