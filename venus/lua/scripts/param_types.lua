-- The types that a param can have, and how what a layout wrote becomes each.
local ffi = require("ffi")
local from_hex = require("venus.math.hex_color")
local python = require("venus.base.python")
local options = require("venus.base.options")
local rotation = require("venus.math.rotation")
local types = require("venus.base.types")

local istype, huge, type = ffi.istype, math.huge, type
local find, lower, match, sub = string.find, string.lower, string.match, string.sub -- LuaJIT's own, which never poll.
local XY, XYZ, RGBA = types.FIELDS.Vector2, types.FIELDS.Vector3, types.FIELDS.Color
local BOOLEANS = { ["true"] = true, yes = true, on = true, ["false"] = false, no = false, off = false }
local LONGEST_NUMBER, LONGEST_QUOTE = 200, 80

local function finite(value)
  return type(value) == "number" and value > -huge and value < huge and value or nil
end

local function to_number(value)
  if type(value) ~= "string" then return finite(value) end
  local octal = #value < LONGEST_NUMBER and match(value, "^0o([0-7]+)$")
  return finite(octal and tonumber(octal, 8) or tonumber(value))
end

-- From `[1, 2, 3]` or `{x: 1, z: 3}`, into a list. In a map any axis may be left out; in a list, those past `fewest`.
local function to_axes(value, axes, fewest)
  if type(value) ~= "table" or next(value) == nil then return nil end
  local numbers, listed = {}, 0
  for key, item in next, value do
    local index = nil
    for i = 1, #axes do
      if key == i or type(key) == "string" and lower(key) == axes[i] then index = i end
    end
    if not index or numbers[index] or not to_number(item) then return nil end
    numbers[index], listed = to_number(item), listed + (key == index and 1 or 0)
  end
  for i = 1, fewest do
    if listed > 0 and value[i] == nil then return nil end
    numbers[i] = numbers[i] or 0
  end
  return numbers
end

local function only_finite(value, axes)
  for i = 1, #axes do
    if not finite(value[axes[i]]) then return nil end
  end
  return value
end

local function to_text(value)
  return type(value) ~= "table" and type(value) ~= "cdata" and tostring(value) or nil
end

---@class ParamType
---@field noun string
---@field convert fun(value: any, file: string, mod: string): any nil if the value does not fit
---@field axes string[]? those that a range applies to
---@field textual true? a number or a boolean is taken as it was typed

---@type table<string, ParamType>
local kinds = {
  number = { noun = "a number", convert = to_number },
  boolean = { noun = "true or false" },
  string = { noun = "a string", convert = to_text, textual = true },
  Vector2 = { noun = "2 numbers, as in [x, y]", axes = XY },
  Vector3 = { noun = "3 numbers, as in [x, y, z]", axes = XYZ },
  Color = { noun = '"#rrggbb" or [r, g, b]', axes = RGBA },
  Quaternion = { noun = "Euler angles, as in [x, y, z]" },
  table = { noun = "a list or a map" },
  object = { noun = "an object's path", textual = true },
  asset = { noun = "the name of a file under assets/", textual = true },
}

function kinds.boolean.convert(value)
  if type(value) == "boolean" then return value end
  if type(value) == "string" then return BOOLEANS[lower(value)] end
end

function kinds.Vector2.convert(value)
  if istype(types.Vector2, value) then return only_finite(value, XY) end
  local v = to_axes(value, XY, 2)
  return v and types.Vector2(v[1], v[2])
end

function kinds.Vector3.convert(value)
  if istype(types.Vector3, value) then return only_finite(value, XYZ) end
  local v = to_axes(value, XYZ, 3)
  return v and types.Vector3(v[1], v[2], v[3])
end

function kinds.Color.convert(value)
  if istype(types.Color, value) then return only_finite(value, RGBA) end
  local c = type(value) == "string" and { from_hex(value) } or to_axes(value, RGBA, 3)
  return c and c[1] and types.Color(c[1], c[2], c[3], c[4] or 1)
end

function kinds.Quaternion.convert(value)
  if istype(types.Quaternion, value) then return finite(value.w) and only_finite(value, XYZ) end
  local v = kinds.Vector3.convert(value)
  return v and types.Quaternion(rotation.from_euler(v.x, v.y, v.z))
end

function kinds.table.convert(value)
  return type(value) == "table" and value or nil
end

-- A path stays text here, since what it leads to depends on the object.
function kinds.object.convert(value)
  if istype(types.GameObject, value) or istype(types.UIObject, value) then return value end
  return to_text(value)
end

function kinds.asset.convert(value, file, mod)
  local name = to_text(value)
  if not name or name == "" then return name end
  local ok, tidy = python.try("asset_name", name, file, mod)
  return ok and tidy or nil
end

local param_types = {
  kinds = kinds,
  names = { "number", "boolean", "string", "Vector2", "Vector3", "Color", "Quaternion", "table", "object", "asset" },
}

function param_types.show(value)
  local kind = type(value)
  if kind == "string" then return '"' .. sub(value, 1, LONGEST_QUOTE) .. (#value > LONGEST_QUOTE and '..."' or '"') end
  if kind == "table" then return #value > 0 and "a list of " .. #value or next(value) and "a map" or "an empty list" end
  return (kind == "number" or kind == "boolean") and tostring(value) or types.describe(value)
end

local function choose(choices, value)
  local near = nil
  for _, choice in ipairs(choices) do
    if choice == value then return choice end
    near = near or type(value) == "string" and lower(choice) == lower(value) and choice
  end
  if near then return near end
  local names = {}
  for i, choice in ipairs(choices) do names[i] = tostring(choice) end
  return nil, "cannot be " .. options.not_among(tostring(value), names)
end

-- Gives the value as the declared type, or nil and the rest of a sentence about the param.
---@param param Param
---@param file string where the value was written, which says whose asset a bare name is
function param_types.convert(param, value, file)
  local kind = kinds[param.type]
  local converted = kind.convert(value, file, param.mod)
  if converted == nil then
    local comma = param.type == "number" and type(value) == "string" and find(value, "^[-+]?[%d.]*,%d+$")
    local advice = comma and "; write a decimal point, not a comma" or ""
    return nil, "must be " .. kind.noun .. ", got " .. param_types.show(value) .. advice
  end
  if param.choices then return choose(param.choices, converted) end
  return converted
end

-- Gives a converted value within its range and, if it was not, that range in words. A vector is changed in place.
---@param param Param
function param_types.clamp(param, value)
  local least, most, outside = param.min, param.max, false
  if param.type == "Color" then least, most = 0, 1 end
  if not (least or most) then return value end
  local axes = kinds[param.type].axes
  for i = 1, axes and #axes or 1 do
    local number = axes and value[axes[i]] or value
    local clamped = math.min(math.max(number, least or -huge), most or huge)
    outside = outside or clamped ~= number
    if axes then value[axes[i]] = clamped else value = clamped end
  end
  if not outside then return value end
  return value, least and "from " .. least .. (most and " to " .. most or "") or "up to " .. most
end

return param_types
