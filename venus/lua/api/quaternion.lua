-- The Quaternion class.
-- As in vector3.lua, no function here ends in a call to a constructor.
local ffi = require("ffi")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local half_angle = require("venus.math.half_angle")
local direction = require("venus.math.lengths").direction
local rotation = require("venus.math.rotation")
local types = require("venus.base.types")

local Q, V = types.Quaternion, types.Vector3
local istype, type, wrong = ffi.istype, type, expect.wrong
local abs, atan, atan2, max, min, sqrt = math.abs, math.atan, math.atan2, math.max, math.min, math.sqrt
local apply, multiply, normalize = rotation.apply, rotation.multiply, rotation.normalize
local from_euler, look, to_euler = rotation.from_euler, rotation.look, rotation.to_euler
local half_of_degrees, HALF_RADIANS = half_angle.of_degrees, half_angle.HALF_RADIANS

local A_QUATERNION, A_VECTOR, TINY = "a Quaternion", "a Vector3", 1e-300

---A mutable rotation. `a * b` turns by `b`, then by `a`; `q * v` turns a Vector3.
---@class Quaternion
---@field x number The X of its vector part
---@field y number The Y of its vector part
---@field z number The Z of its vector part
---@field w number Its scalar part
---@operator mul(Quaternion): Quaternion
---@operator mul(Vector3): Vector3
local Quaternion = {}

local function unit(position, q)
  if not istype(Q, q) then wrong(position, A_QUATERNION, q) end
  local x, y, z, w = normalize(q.x, q.y, q.z, q.w)
  return x, y, z, w
end

---A quaternion from its components.
---@param x number
---@param y number
---@param z number
---@param w number
---@return Quaternion
function Quaternion.new(x, y, z, w)
  if type(x) ~= "number" then wrong(1, "a number", x) end
  if type(y) ~= "number" then wrong(2, "a number", y) end
  if type(z) ~= "number" then wrong(3, "a number", z) end
  if type(w) ~= "number" then wrong(4, "a number", w) end
  return (Q(x, y, z, w))
end

---A turn about an axis, anticlockwise as seen from its tip.
---@param degrees number
---@param axis Vector3 of any length; zero gives the identity
---@return Quaternion
function Quaternion.AngleAxis(degrees, axis)
  if type(degrees) ~= "number" then wrong(1, "a number", degrees) end
  if not istype(V, axis) then wrong(2, A_VECTOR, axis) end
  local x, y, z, found = axis.x, axis.y, axis.z, true
  local is_unit = abs(x * x + y * y + z * z - 1) <= 1e-15
  if not is_unit then x, y, z, found = direction(x, y, z) end
  local s, c = half_of_degrees(found and degrees or 0)
  return (Q(x * s, y * s, z * s, c))
end

---Degrees, applied about Z, then X, then Y.
---@param x number
---@param y number
---@param z number
---@return Quaternion
---@overload fun(angles: Vector3): Quaternion
function Quaternion.Euler(x, y, z)
  if type(x) ~= "number" then
    if not istype(V, x) then wrong(1, "a number", x) end
    x, y, z = x.x, x.y, x.z
  end
  if type(y) ~= "number" then wrong(2, "a number", y) end
  if type(z) ~= "number" then wrong(3, "a number", z) end
  return (Q(from_euler(x, y, z)))
end

---The rotation whose forward axis points along `forward`. Zero gives the identity.
---@param forward Vector3
---@param up Vector3? `Vector3.up` by default
---@return Quaternion
function Quaternion.LookRotation(forward, up)
  if not istype(V, forward) then wrong(1, A_VECTOR, forward) end
  local x, y, z = 0, 1, 0
  if type(up) ~= "nil" then
    if not istype(V, up) then wrong(2, A_VECTOR, up) end
    x, y, z = up.x, up.y, up.z
  end
  return (Q(look(forward.x, forward.y, forward.z, x, y, z)))
end

---The shortest turn that takes one direction to another. Zero gives the identity.
---@param from Vector3
---@param to Vector3
---@return Quaternion
function Quaternion.FromToRotation(from, to)
  if not istype(V, from) then wrong(1, A_VECTOR, from) end
  if not istype(V, to) then wrong(2, A_VECTOR, to) end
  local ax, ay, az, has_from = direction(from.x, from.y, from.z)
  local bx, by, bz, has_to = direction(to.x, to.y, to.z)
  if not (has_from and has_to) then return (Q(0, 0, 0, 1)) end
  -- Going by the halfway direction stays accurate as the two become opposite.
  local hx, hy, hz = ax + bx, ay + by, az + bz
  local squared = hx * hx + hy * hy + hz * hz
  if squared > 1e-16 then
    return (Q(normalize(ay * hz - az * hy, az * hx - ax * hz, ax * hy - ay * hx, squared / 2)))
  end
  -- Opposite: any axis at right angles will do, and the one nearest to up keeps things upright.
  if abs(ay) < 0.9 then return (Q(normalize(-ay * ax, 1 - ay * ay, -ay * az, 0))) end
  return (Q(normalize(1 - ax * ax, -ax * ay, -ax * az, 0)))
end

---The rotation `t` of the way from `a` to `b`, by the shorter way round, at an even pace.
---@param a Quaternion
---@param b Quaternion
---@param t number clamped to 0..1
---@return Quaternion
function Quaternion.Slerp(a, b, t)
  local ax, ay, az, aw = unit(1, a)
  local bx, by, bz, bw = unit(2, b)
  if type(t) ~= "number" then wrong(3, "a number", t) end
  local x, y, z, w = multiply(-ax, -ay, -az, aw, bx, by, bz, bw)
  local sine = sqrt(x * x + y * y + z * z)
  -- A negative `w` makes the angle negative, which is the shorter way. A zero of either sign counts as positive.
  local s, c = half_of_degrees(atan(sine / (w + TINY)) * min(1, max(0, t)) * (1 / HALF_RADIANS))
  s = s / max(sine, TINY)
  return (Q(multiply(ax, ay, az, aw, x * s, y * s, z * s, c)))
end

---The rotation that undoes `q`.
---@param q Quaternion
---@return Quaternion
function Quaternion.Inverse(q)
  local x, y, z, w = unit(1, q)
  return (Q(0 - x, 0 - y, 0 - z, w))
end

---The angles for `Quaternion.Euler`: X from -90 to 90 degrees, Y and Z from -180 to 180.
---@param q Quaternion
---@return Vector3
function Quaternion.ToEuler(q)
  return (V(to_euler(unit(1, q))))
end

---The angle of the turn from `a` to `b`, from 0 to 180 degrees.
---@param a Quaternion
---@param b Quaternion
---@return number
function Quaternion.Angle(a, b)
  local ax, ay, az, aw = unit(1, a)
  local x, y, z, w = multiply(-ax, -ay, -az, aw, unit(2, b))
  return atan2(sqrt(x * x + y * y + z * z), abs(w)) / HALF_RADIANS
end

local operators = {}

function operators.__mul(a, b)
  if istype(Q, a) then
    if istype(V, b) then return (V(apply(a.x, a.y, a.z, a.w, b.x, b.y, b.z))) end
    if istype(Q, b) then return (Q(multiply(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w))) end
  end
  expect.operands("multiply", a, b)
end

function operators.__eq(a, b)
  return istype(Q, a) and istype(Q, b) and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

function operators.__tostring(q)
  return (("Quaternion(%.14g, %.14g, %.14g, %.14g)"):format(q.x + 0, q.y + 0, q.z + 0, q.w + 0))
end

classes.publish_value({
  name = "Quaternion",
  ctype = Q,
  fields = "x, y, z, w",
  statics = Quaternion,
  operators = operators,
  constants = {
    ---No rotation.
    ---@type Quaternion
    identity = function() return (Q(0, 0, 0, 1)) end,
  },
}, Quaternion.new, Quaternion.AngleAxis, Quaternion.Euler, Quaternion.LookRotation, Quaternion.FromToRotation)
