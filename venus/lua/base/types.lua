-- The FFI types behind the values and handles that scripts see.
local ffi = require("ffi")
local config = require("venus.config")

local typeof, type = ffi.typeof, type

local types = {
  -- A handle is a struct with one field, an index that becomes 0 when it goes stale. The field's name is
  -- random and FFI fields cannot be listed, so a script can neither read nor alter it, at no cost in lookups.
  KEY = config.secret,
  ---@type table<string, ffi.ctype*>
  named = {},
  -- The fields of each class of values. Every other class is one of handles.
  FIELDS = {
    Vector2 = { "x", "y" }, Vector3 = { "x", "y", "z" }, Quaternion = { "x", "y", "z", "w" },
    Color = { "r", "g", "b", "a" },
  },
  -- The handles that hold an index into a table of Lua's own, and not an object's slot or a component's row.
  INDEXED = {},
}

local names = {} -- By the FFI's number for the type.

local renamed = {}

local function declare(name, fields)
  local tag = renamed[name] and name .. "_" or name -- A struct cannot be declared twice.
  ffi.cdef(("struct %s { %s; };"):format(tag, fields))
  types.named[name] = ffi.typeof("struct " .. tag)
  names[tonumber(types.named[name])] = name
  return types.named[name]
end

function types.handle(name, indexed)
  types.INDEXED[name] = indexed
  return declare(name, "int32_t " .. types.KEY)
end

-- Frees the name for another type.
function types.rename(name, other)
  local ctype = types.named[name]
  if not ctype then return end
  for _, each in ipairs({ types.named, types.FIELDS, types.INDEXED }) do each[other], each[name] = each[name], nil end
  names[tonumber(ctype)], renamed[name] = other, true
end

for name, fields in pairs(types.FIELDS) do types[name] = declare(name, "double " .. table.concat(fields, ", ")) end
types.GameObject = types.handle("GameObject")
types.UIObject = types.handle("UIObject")
types.Behavior = types.handle("Behavior", true)
types.ServiceHandle = types.handle("ServiceHandle", true)

-- The name of a value's class, if it is one of the engine's.
function types.name_of(value)
  return type(value) == "cdata" and names[tonumber(typeof(value))] or nil
end

function types.is_handle(value)
  local name = types.name_of(value)
  return name ~= nil and not types.FIELDS[name]
end

-- "a number", "a Vector3", "nil": a value as a message names it.
function types.describe(value)
  if value == nil then return "nil" end
  local name = types.name_of(value) or type(value):gsub("cdata", "userdata")
  return ((name:find("^[AEIO]") or name:find("^[FHLMNRSX]%u%u")) and "an " or "a ") .. name
end

return types
