-- The types that a param can have. Python reads a value that has to be converted, as it reads a component's field.
local ffi = require("ffi")
local options = require("venus.base.options")
local python = require("venus.base.python")
local rotation = require("venus.math.rotation")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local istype, huge, type = ffi.istype, math.huge, type
local find, lower, sub = string.find, string.lower, string.sub -- LuaJIT's own, which never poll.
local LONGEST_QUOTE, SPLIT = 80, ","

local function to_text(value)
  return type(value) ~= "table" and type(value) ~= "cdata" and tostring(value) or nil
end

local function read(value, param, _, text)
  if type(value) == param.type and (param.type == "boolean" or value > -huge and value < huge) then return value end
  local encoded = wire.try_encode(value)
  encoded = encoded and python.ask("read_param", param.type, encoded, text)
  if encoded then return wire.decode(encoded) end
end

---@class ParamType
---@field noun string
---@field convert (fun(value: any, param: Param, file: string, text: string?): any)? nil if it does not fit
---@field axes string[]? those that a range applies to
---@field textual true? a number or a boolean is taken as it was typed

---@type table<string, ParamType>
local kinds = {
  number = { noun = "a number" },
  boolean = { noun = "true or false" },
  string = { noun = "a string", convert = to_text, textual = true },
  Vector2 = { noun = "2 numbers, as in [x, y]", axes = types.FIELDS.Vector2 },
  Vector3 = { noun = "3 numbers, as in [x, y, z]", axes = types.FIELDS.Vector3 },
  Color = { noun = '"#rrggbb" or [r, g, b]', axes = types.FIELDS.Color },
  Quaternion = { noun = "Euler angles, as in [x, y, z]" },
  table = { noun = "a list or a map" },
  object = { noun = "an object's path", textual = true },
  asset = { noun = "the name of a file under assets/", textual = true },
}

-- Through the same arithmetic as `Quaternion.Euler`, so that the two are equal.
function kinds.Quaternion.convert(value, _, file, text)
  if istype(types.Quaternion, value) then return (value.x + value.y + value.z + value.w) * 0 == 0 and value or nil end
  local angles = read(value, { type = "Vector3" }, file, text)
  return angles and types.Quaternion(rotation.from_euler(angles.x, angles.y, angles.z))
end

function kinds.table.convert(value)
  return type(value) == "table" and value or nil
end

-- A path stays text here, since what it leads to depends on the object.
function kinds.object.convert(value)
  if istype(types.GameObject, value) or istype(types.UIObject, value) then return value end
  return to_text(value)
end

function kinds.asset.convert(value, param, file)
  local name = to_text(value)
  if not name or name == "" then return name end
  local ok, tidy = python.try("asset_name", name, file, param.mod)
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
---@param text string? what `Param.text` in Python has for it
function param_types.convert(param, value, file, text)
  local kind = kinds[param.type]
  local converted = (kind.convert or read)(value, param, file, text)
  if converted == nil then
    local comma = param.type == "number" and type(value) == "string" and find(value, "^[-+]?[%d.]*,%d+$")
      or param.type == "Color" and text == SPLIT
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
