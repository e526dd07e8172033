-- The kinds of value that a tween can move, to and from four numbers. Nothing here runs a metamethod.
local ffi = require("ffi")
local hex_color = require("venus.base.hex_color")
local rotation = require("venus.math.rotation")
local types = require("venus.base.types")

local abs, floor, istype = math.abs, math.floor, ffi.istype
local Color, Quaternion, Vector2, Vector3 = types.Color, types.Quaternion, types.Vector2, types.Vector3

-- Far enough from the largest number that no span or overshoot reaches that.
local LARGEST = 1e150

---@class Form
---@field noun string
---@field split fun(value: any): number?, number?, number?, number? nothing, for a value of another kind
---@field make fun(a: number, b: number, c: number, d: number): any
---@field is_whole true?

-- From a list or a map, as YAML would have it.
local function parts(value, names)
  local found = {}
  if type(value) ~= "table" or type(rawget(value, #names + 1)) ~= "nil" then return end
  for i, name in ipairs(names) do
    found[i] = rawget(value, i) or rawget(value, name)
    if type(found[i]) ~= "number" then return end
  end
  return unpack(found)
end

local function number(value)
  if type(value) == "number" then return value end
end

local function vector2(value)
  if istype(Vector2, value) then return value.x, value.y end
  return parts(value, types.FIELDS.Vector2)
end

local function vector3(value)
  if istype(Vector3, value) then return value.x, value.y, value.z end
  return parts(value, types.FIELDS.Vector3)
end

local function make_vector3(x, y, z)
  return (Vector3(x, y, z))
end

-- By what Python calls a field's cells.
---@type table<string, Form>
local all = {
  number = { noun = "a number", split = number, make = function(n) return n end },
  integer = { noun = "a number", split = number, make = function(n) return (floor(n + 0.5)) end, is_whole = true },
  Vector2 = { noun = "a Vector2", split = vector2, make = function(x, y) return (Vector2(x, y)) end },
  Vector3 = { noun = "a Vector3", split = vector3, make = make_vector3 },
  scale = { noun = "a Vector3 or a number", make = make_vector3 },
  Color = { noun = "a Color", make = function(r, g, b, a) return (Color(r, g, b, a)) end },
  Quaternion = {
    noun = "a Quaternion, or a Vector3 of angles",
    make = function(x, y, z, w) return (Quaternion(x, y, z, w)) end,
  },
  sides = { noun = "a number, or four for the left, top, right and bottom", make = function(...) return { ... } end },
}

function all.scale.split(value)
  if type(value) == "number" then return value, value, value end
  return vector3(value)
end

function all.Color.split(value)
  if type(value) == "string" then return hex_color(value) end
  if istype(Color, value) then return value.r, value.g, value.b, value.a end
  local r, g, b, a = parts(value, types.FIELDS.Color)
  if r then return r, g, b, a end
  r, g, b = parts(value, { "r", "g", "b" })
  if r then return r, g, b, 1 end
end

function all.Quaternion.split(value)
  if not istype(Quaternion, value) then return end
  local x, y, z, w = value.x, value.y, value.z, value.w
  if abs(x * x + y * y + z * z + w * w - 1) < 1e-12 then return x, y, z, w end
  if x ~= 0 or y ~= 0 or z ~= 0 or w ~= 0 then return rotation.normalize(x, y, z, w) end
end

function all.sides.split(value)
  if type(value) == "number" then return value, value, value, value end
  return parts(value, { "left", "top", "right", "bottom" })
end

local forms = { all = all }

---@param numbers number[]
function forms.is_sound(numbers)
  return #numbers == 4 and abs(numbers[1]) + abs(numbers[2]) + abs(numbers[3]) + abs(numbers[4]) <= LARGEST
end

-- Gives four numbers, or nil and what the value would have to be.
---@param form Form
---@return number[]?, string?
function forms.read(form, value)
  local a, b, c, d = form.split(value)
  if not a then return nil, ("%s, got %s"):format(form.noun, types.describe(value)) end
  local numbers = { a, b or 0, c or 0, d or 0 }
  if forms.is_sound(numbers) then return numbers end
  return nil, ("finite and within %g, got %s"):format(LARGEST, tostring(form.make(unpack(numbers))):sub(1, 80))
end

return forms
