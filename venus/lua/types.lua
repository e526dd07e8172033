-- The FFI types behind the values and handles that scripts see.
local ffi = require("ffi")
local config = require("venus.config")

local istype, type = ffi.istype, type

local types = {
  -- A handle is a struct with one field, an index that becomes 0 when it goes stale. The field's name is
  -- random and FFI fields cannot be listed, so a script can neither read nor alter it, at no cost in lookups.
  KEY = config.secret,
  ---@type table<string, ffi.ctype*>
  named = {},
}

local function declare(name, fields)
  ffi.cdef(("struct %s { %s; };"):format(name, fields))
  types.named[name] = ffi.typeof("struct " .. name)
  return types.named[name]
end

function types.handle(name)
  return declare(name, "int32_t " .. types.KEY)
end

types.Vector2 = declare("Vector2", "double x, y")
types.Vector3 = declare("Vector3", "double x, y, z")
types.Quaternion = declare("Quaternion", "double x, y, z, w")
types.Color = declare("Color", "double r, g, b, a")
types.GameObject = types.handle("GameObject")
types.UIObject = types.handle("UIObject")
types.Behavior = types.handle("Behavior")
types.ServiceHandle = types.handle("ServiceHandle")
types.FSM = types.handle("FSM")
types.FixedUpdateFSM = types.handle("FixedUpdateFSM")

-- The name of a value's class, if it is one of the engine's.
function types.name_of(value)
  if type(value) ~= "cdata" then return nil end
  for name, ctype in pairs(types.named) do
    if istype(ctype, value) then return name end
  end
end

-- "a number", "a Vector3", "nil": a value as a message names it.
function types.describe(value)
  if value == nil then return "nil" end
  local name = types.name_of(value) or type(value):gsub("cdata", "userdata")
  return ((name:find("^[AEIO]") or name == "FSM") and "an " or "a ") .. name
end

return types
