-- The Color class.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local from_hex = require("venus.base.hex_color")
local C = require("venus.base.types").Color

local istype, number = ffi.istype, expect.number

---A mutable value. Each channel goes from 0 to 1.
---@class Color
---@field r number Red
---@field g number Green
---@field b number Blue
---@field a number Alpha: 1 is opaque
---@operator mul(Color|number): Color
local Color = {}

---A color from its channels.
---@param r number
---@param g number
---@param b number
---@param a number? 1 by default
---@return Color
function Color.new(r, g, b, a)
  if a == nil then a = 1 end
  number(1, r)
  number(2, g)
  number(3, b)
  number(4, a)
  return (C(r, g, b, a))
end

---A color from its hexadecimal form.
---@param text string "#rrggbb", "#rrggbbaa", "#rgb" or "#rgba"
---@return Color
function Color.Hex(text)
  expect.string(1, text)
  local r, g, b, a = from_hex(text)
  if not r then
    blame.raise(('argument 1 must be "#rgb", "#rrggbb" or "#rrggbbaa", got "%s"'):format(text:sub(1, 40)))
  end
  return (C(r, g, b, a))
end

---The color `t` of the way from `a` to `b`.
---@param a Color
---@param b Color
---@param t number clamped to 0..1
---@return Color
function Color.Lerp(a, b, t)
  if not istype(C, a) then expect.wrong(1, "a Color", a) end
  if not istype(C, b) then expect.wrong(2, "a Color", b) end
  number(3, t)
  t = math.min(1, math.max(0, t))
  local u = 1 - t
  return (C(a.r * u + b.r * t, a.g * u + b.g * t, a.b * u + b.b * t, a.a * u + b.a * t))
end

local operators = {}

function operators.__mul(a, b)
  if type(b) == "number" then return (C(a.r * b, a.g * b, a.b * b, a.a)) end
  if type(a) == "number" then return (C(a * b.r, a * b.g, a * b.b, b.a)) end
  if not (istype(C, a) and istype(C, b)) then expect.operands("multiply", a, b) end
  return (C(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a))
end

function operators.__eq(a, b)
  return istype(C, a) and istype(C, b) and a.r == b.r and a.g == b.g and a.b == b.b and a.a == b.a
end

function operators.__tostring(c)
  return (("Color(%.14g, %.14g, %.14g, %.14g)"):format(c.r, c.g, c.b, c.a))
end

classes.publish_value({
  name = "Color",
  ctype = C,
  fields = "r, g, b, a",
  statics = Color,
  operators = operators,
  constants = {
    ---(1, 1, 1, 1).
    ---@type Color
    white = function() return (C(1, 1, 1, 1)) end,
    ---(0, 0, 0, 1).
    ---@type Color
    black = function() return (C(0, 0, 0, 1)) end,
    ---(1, 0, 0, 1).
    ---@type Color
    red = function() return (C(1, 0, 0, 1)) end,
    ---(0, 1, 0, 1).
    ---@type Color
    green = function() return (C(0, 1, 0, 1)) end,
    ---(0, 0, 1, 1).
    ---@type Color
    blue = function() return (C(0, 0, 1, 1)) end,
    ---(0, 0, 0, 0).
    ---@type Color
    clear = function() return (C(0, 0, 0, 0)) end,
  },
}, Color.new, Color.Hex)
