-- The Vector2 class.
-- As in vector3.lua, no function here ends in a call to the constructor.
local ffi = require("ffi")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local lengths = require("venus.math.lengths")
local DEGREES = require("venus.math.rotation").DEGREES
local V = require("venus.base.types").Vector2

local istype, type, wrong, operands = ffi.istype, type, expect.wrong, expect.operands
local abs, atan2, max, min, sqrt = math.abs, math.atan2, math.max, math.min, math.sqrt
local progress, unit = lengths.progress, lengths.unit

local A_VECTOR = "a Vector2"

---A mutable value with two axes.
---@class Vector2
---@field x number Along the X axis
---@field y number Along the Y axis
---@operator add(Vector2): Vector2
---@operator sub(Vector2): Vector2
---@operator mul(Vector2|number): Vector2
---@operator div(Vector2|number): Vector2
---@operator unm: Vector2
local Vector2 = {}

local function pair(a, b)
  if not istype(V, a) then wrong(1, A_VECTOR, a) end
  if not istype(V, b) then wrong(2, A_VECTOR, b) end
end

---A vector from its components. With no arguments, zero.
---@param x number
---@param y number
---@return Vector2
---@overload fun(): Vector2
function Vector2.new(x, y)
  if type(x) ~= "number" then
    if x ~= nil or y ~= nil then wrong(1, "a number", x) end
    x, y = 0, 0
  end
  if type(y) ~= "number" then wrong(2, "a number", y) end
  return (V(x, y))
end

---The square of its length.
---@param v Vector2
---@return number
function Vector2.LengthSquared(v)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  return v.x * v.x + v.y * v.y
end

---Its length.
---@param v Vector2
---@return number
function Vector2.Length(v)
  return (sqrt(Vector2.LengthSquared(v)))
end

---The same direction with length 1. Zero stays zero.
---@param v Vector2
---@return Vector2
function Vector2.Normalized(v)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  local x, y = unit(v.x, v.y, 0)
  return (V(x, y))
end

---The same direction, no longer than `longest`. It keeps a diagonal push of two keys from being faster.
---@param v Vector2
---@param longest number
---@return Vector2
function Vector2.ClampLength(v, longest)
  if not istype(V, v) then wrong(1, A_VECTOR, v) end
  if type(longest) ~= "number" or longest < 0 then wrong(2, "a number from 0", longest) end
  local t = progress(longest, sqrt(v.x * v.x + v.y * v.y))
  return (V(v.x * t, v.y * t))
end

---The dot product.
---@param a Vector2
---@param b Vector2
---@return number
function Vector2.Dot(a, b)
  pair(a, b)
  return a.x * b.x + a.y * b.y
end

---The distance between two points.
---@param a Vector2
---@param b Vector2
---@return number
function Vector2.Distance(a, b)
  pair(a, b)
  local x, y = b.x - a.x, b.y - a.y
  return (sqrt(x * x + y * y))
end

---The point `t` of the way from `a` to `b`.
---@param a Vector2
---@param b Vector2
---@param t number clamped to 0..1
---@return Vector2
function Vector2.Lerp(a, b, t)
  pair(a, b)
  if type(t) ~= "number" then wrong(3, "a number", t) end
  t = min(1, max(0, t))
  return (V(a.x * (1 - t) + b.x * t, a.y * (1 - t) + b.y * t))
end

---Goes from `a` towards `b` by `distance`, and never past it.
---@param a Vector2
---@param b Vector2
---@param distance number
---@return Vector2
function Vector2.MoveTowards(a, b, distance)
  local left = Vector2.Distance(a, b)
  if type(distance) ~= "number" then wrong(3, "a number", distance) end
  local t, there = progress(distance, left)
  local away = 1 - there
  return (V((a.x + (b.x - a.x) * t) * away + b.x * there, (a.y + (b.y - a.y) * t) * away + b.y * there))
end

---The angle between two directions, from 0 to 180 degrees; 0 if either is zero.
---@param a Vector2
---@param b Vector2
---@return number
function Vector2.Angle(a, b)
  pair(a, b)
  local ax, ay = unit(a.x, a.y, 0)
  local bx, by = unit(b.x, b.y, 0)
  local sine, cosine = abs(ax * by - ay * bx), ax * bx + ay * by
  return cosine == 0 and sine == 0 and 0 or atan2(sine, cosine) * DEGREES
end

local operators = {}

function operators.__add(a, b)
  if not (istype(V, a) and istype(V, b)) then operands("add", a, b) end
  return (V(a.x + b.x, a.y + b.y))
end

function operators.__sub(a, b)
  if not (istype(V, a) and istype(V, b)) then operands("subtract", a, b) end
  return (V(a.x - b.x, a.y - b.y))
end

function operators.__mul(a, b)
  if type(b) == "number" then return (V(a.x * b, a.y * b)) end
  if type(a) == "number" then return (V(a * b.x, a * b.y)) end
  if not (istype(V, a) and istype(V, b)) then operands("multiply", a, b) end
  return (V(a.x * b.x, a.y * b.y))
end

function operators.__div(a, b)
  if type(b) == "number" then return (V(a.x / b, a.y / b)) end
  if not (istype(V, a) and istype(V, b)) then operands("divide", a, b) end
  return (V(a.x / b.x, a.y / b.y))
end

function operators.__unm(v)
  return (V(0 - v.x, 0 - v.y))
end

function operators.__eq(a, b)
  return istype(V, a) and istype(V, b) and a.x == b.x and a.y == b.y
end

function operators.__tostring(v)
  return (("Vector2(%.14g, %.14g)"):format(v.x + 0, v.y + 0)) -- Adding 0 turns -0 into 0.
end

classes.publish_value({
  name = "Vector2",
  ctype = V,
  fields = "x, y",
  statics = Vector2,
  operators = operators,
  constants = {
    ---(0, 0).
    ---@type Vector2
    zero = function() return (V(0, 0)) end,
    ---(1, 1).
    ---@type Vector2
    one = function() return (V(1, 1)) end,
    ---(0, 1).
    ---@type Vector2
    up = function() return (V(0, 1)) end,
    ---(1, 0).
    ---@type Vector2
    right = function() return (V(1, 0)) end,
    ---(0, -1).
    ---@type Vector2
    down = function() return (V(0, -1)) end,
    ---(-1, 0).
    ---@type Vector2
    left = function() return (V(-1, 0)) end,
  },
}, Vector2.new)
