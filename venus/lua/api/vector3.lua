-- The Vector3 class.
-- No function here ends in a call to the constructor: LuaJIT would stop compiling it for every script
-- as soon as one script called it from code that cannot be compiled.
local ffi = require("ffi")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local lengths = require("venus.math.lengths")
local DEGREES = require("venus.math.rotation").DEGREES
local types = require("venus.base.types")

local V, Q = types.Vector3, types.Quaternion
local istype, type, wrong, operands = ffi.istype, type, expect.wrong, expect.operands
local atan2, max, min, sqrt = math.atan2, math.max, math.min, math.sqrt
local progress, unit = lengths.progress, lengths.unit

local A_VECTOR = "a Vector3"

---A mutable value: a point, a direction or a size. Right-handed, with +Y up and -Z forward.
---@class Vector3
---@field x number Along the X axis
---@field y number Along the Y axis
---@field z number Along the Z axis
---@operator add(Vector3): Vector3
---@operator sub(Vector3): Vector3
---@operator mul(Vector3|number): Vector3
---@operator div(Vector3|number): Vector3
---@operator unm: Vector3
local Vector3 = {}

local function pair(a, b)
  if not istype(V, a) then wrong(1, A_VECTOR, a) end
  if not istype(V, b) then wrong(2, A_VECTOR, b) end
end

---A vector from its components. With no arguments, zero.
---@param x number
---@param y number
---@param z number
---@return Vector3
---@overload fun(): Vector3
function Vector3.new(x, y, z)
  if type(x) ~= "number" then
    if x ~= nil or y ~= nil or z ~= nil then wrong(1, "a number", x) end
    x, y, z = 0, 0, 0
  end
  if type(y) ~= "number" then wrong(2, "a number", y) end
  if type(z) ~= "number" then wrong(3, "a number", z) end
  return (V(x, y, z))
end

---The square of its length.
---@param v Vector3
---@return number
function Vector3.LengthSquared(v)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  local x, y, z = v.x, v.y, v.z
  return x * x + y * y + z * z
end

local length_squared = Vector3.LengthSquared

---Its length.
---@param v Vector3
---@return number
function Vector3.Length(v)
  return (sqrt(length_squared(v)))
end

---The same direction with length 1. Zero stays zero.
---@param v Vector3
---@return Vector3
function Vector3.Normalized(v)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  local x, y, z = unit(v.x, v.y, v.z)
  return (V(x, y, z))
end

---The same direction, no longer than `longest`. It keeps a diagonal push of two keys from being faster.
---@param v Vector3
---@param longest number
---@return Vector3
function Vector3.ClampLength(v, longest)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  if type(longest) ~= "number" or longest < 0 then wrong(2, "a number from 0", longest) end
  local t = progress(longest, sqrt(v.x * v.x + v.y * v.y + v.z * v.z))
  return (V(v.x * t, v.y * t, v.z * t))
end

---The dot product.
---@param a Vector3
---@param b Vector3
---@return number
function Vector3.Dot(a, b)
  pair(a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

---The cross product.
---@param a Vector3
---@param b Vector3
---@return Vector3
function Vector3.Cross(a, b)
  pair(a, b)
  local ax, ay, az, bx, by, bz = a.x, a.y, a.z, b.x, b.y, b.z
  return (V(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx))
end

---The distance between two points.
---@param a Vector3
---@param b Vector3
---@return number
function Vector3.Distance(a, b)
  pair(a, b)
  local x, y, z = b.x - a.x, b.y - a.y, b.z - a.z
  return (sqrt(x * x + y * y + z * z))
end

---The point `t` of the way from `a` to `b`.
---@param a Vector3
---@param b Vector3
---@param t number clamped to 0..1
---@return Vector3
function Vector3.Lerp(a, b, t)
  pair(a, b)
  if type(t) ~= "number" then wrong(3, "a number", t) end
  t = min(1, max(0, t))
  local u = 1 - t
  return (V(a.x * u + b.x * t, a.y * u + b.y * t, a.z * u + b.z * t))
end

---Goes from `a` towards `b` by `distance`, and never past it.
---@param a Vector3
---@param b Vector3
---@param distance number
---@return Vector3
function Vector3.MoveTowards(a, b, distance)
  pair(a, b)
  if type(distance) ~= "number" then wrong(3, "a number", distance) end
  local x, y, z = b.x - a.x, b.y - a.y, b.z - a.z
  local t, there = progress(distance, sqrt(x * x + y * y + z * z))
  local away = 1 - there
  return (V((a.x + x * t) * away + b.x * there, (a.y + y * t) * away + b.y * there, (a.z + z * t) * away + b.z * there))
end

---The angle between two directions, from 0 to 180 degrees; 0 if either is zero.
---@param a Vector3
---@param b Vector3
---@return number
function Vector3.Angle(a, b)
  pair(a, b)
  local ax, ay, az = unit(a.x, a.y, a.z)
  local bx, by, bz = unit(b.x, b.y, b.z)
  local x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
  local sine, cosine = sqrt(x * x + y * y + z * z), ax * bx + ay * by + az * bz
  return cosine == 0 and sine == 0 and 0 or atan2(sine, cosine) * DEGREES
end

local operators = {}

function operators.__add(a, b)
  if not (istype(V, a) and istype(V, b)) then operands("add", a, b) end
  return (V(a.x + b.x, a.y + b.y, a.z + b.z))
end

function operators.__sub(a, b)
  if not (istype(V, a) and istype(V, b)) then operands("subtract", a, b) end
  return (V(a.x - b.x, a.y - b.y, a.z - b.z))
end

function operators.__mul(a, b)
  if type(b) == "number" then return (V(a.x * b, a.y * b, a.z * b)) end
  if type(a) == "number" then return (V(a * b.x, a * b.y, a * b.z)) end
  if not (istype(V, a) and istype(V, b)) then
    operands("multiply", a, b, istype(Q, b) and "; to turn a vector, put the Quaternion first" or nil)
  end
  return (V(a.x * b.x, a.y * b.y, a.z * b.z))
end

function operators.__div(a, b)
  if type(b) == "number" then return (V(a.x / b, a.y / b, a.z / b)) end
  if not (istype(V, a) and istype(V, b)) then operands("divide", a, b) end
  return (V(a.x / b.x, a.y / b.y, a.z / b.z))
end

function operators.__unm(v)
  return (V(0 - v.x, 0 - v.y, 0 - v.z)) -- Not -x, which would print a zero as -0.
end

function operators.__eq(a, b)
  return istype(V, a) and istype(V, b) and a.x == b.x and a.y == b.y and a.z == b.z
end

function operators.__tostring(v)
  return (("Vector3(%.14g, %.14g, %.14g)"):format(v.x + 0, v.y + 0, v.z + 0)) -- Adding 0 turns -0 into 0.
end

classes.publish_value({
  name = "Vector3",
  ctype = V,
  fields = "x, y, z",
  statics = Vector3,
  operators = operators,
  constants = {
    ---(0, 0, 0).
    ---@type Vector3
    zero = function() return (V(0, 0, 0)) end,
    ---(1, 1, 1).
    ---@type Vector3
    one = function() return (V(1, 1, 1)) end,
    ---(0, 1, 0).
    ---@type Vector3
    up = function() return (V(0, 1, 0)) end,
    ---(1, 0, 0).
    ---@type Vector3
    right = function() return (V(1, 0, 0)) end,
    ---(0, 0, -1).
    ---@type Vector3
    forward = function() return (V(0, 0, -1)) end,
    ---(0, -1, 0).
    ---@type Vector3
    down = function() return (V(0, -1, 0)) end,
    ---(-1, 0, 0).
    ---@type Vector3
    left = function() return (V(-1, 0, 0)) end,
    ---(0, 0, 1).
    ---@type Vector3
    back = function() return (V(0, 0, 1)) end,
  },
}, Vector3.new)
