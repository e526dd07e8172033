-- Where a tween's values go. The keys of UI objects and the fields of components derive from their declarations.
local ffi = require("ffi")
local batch = require("venus.features.tweens.batch")
local columns = require("venus.base.columns")
local component = require("venus.api.component")
local config = require("venus.config")
local forms = require("venus.features.tweens.forms").all
local objects = require("venus.base.objects")
local store = require("venus.base.store")
local touch = require("venus.api.game_object").touch
local types = require("venus.base.types")
local ui_object = require("venus.api.ui_object")

local floor, istype, max, min, rawset, KEY = math.floor, ffi.istype, math.max, math.min, rawset, types.KEY
local add_to_batch = batch.add

-- One field of one class of target, or any key of a table that has one form of value.
---@class Sink
---@field form Form
---@field read fun(target: any, key: any): any
---@field write fun(target: any, key: any, a: number, b: number, c: number, d: number) never to one that is stale
---@field is_table true?
---@field name string? of the type of value that such a one takes
---@field is_proxy true? reading and writing run a script's metamethods

local sinks = {}

local function getter(methods, name)
  return function(target) return methods[name](target) end
end

local function write_position(target, _, x, y, z)
  local slot = target[KEY]
  local row = store.position[slot]
  row.x, row.y, row.z = x, y, z
  touch(slot)
end

local function write_scale(target, _, x, y, z)
  local slot = target[KEY]
  local row = store.scale[slot]
  row.x, row.y, row.z = x, y, z
  touch(slot)
end

local function write_rotation(target, _, x, y, z, w)
  local slot = target[KEY]
  local row = store.rotation[slot]
  row.x, row.y, row.z, row.w = x, y, z, w
  touch(slot)
end

local function of_transforms()
  return {
    position = { form = forms.Vector3, read = function(o) return o:GetLocalPosition() end, write = write_position },
    rotation = { form = forms.Quaternion, read = function(o) return o:GetLocalRotation() end, write = write_rotation },
    scale = { form = forms.scale, read = function(o) return o:GetLocalScale() end, write = write_scale },
  }
end

-- Its setter knows what the layout has to be told, and compiles into the loop.
local function key_writer(key, number, form)
  local set, make, needs_python = ui_object.methods["Set" .. key.accessor], form.make, ui_object.needs_python[key.name]
  if not needs_python then return function(target, _, a, b, c, d) set(target, make(a, b, c, d)) end end
  return function(target, _, a, b, c, d)
    if needs_python(target[KEY]) then
      add_to_batch(-number, target[KEY], a, b, c, d)
    else
      set(target, make(a, b, c, d))
    end
  end
end

local function of_keys()
  local found = {}
  for number, key in ipairs(config.features.tweens.keys) do
    local form, read = forms[key.cell], getter(ui_object.methods, "Get" .. key.accessor)
    found[key.name] = form and { form = form, read = read, write = key_writer(key, number, form) } or false
  end
  return found
end

local WIDTHS = { number = 1, integer = 1, Vector2 = 2, Vector3 = 3, Color = 4 }

local function field_writer(declaration, field, number, form)
  local shared, stride, offset, width = columns.of(declaration), declaration.stride, field.at, WIDTHS[field.cell]
  local least, most, is_whole = field.least, field.most, form.is_whole
  if not (declaration.direct and width) or field.is_partial or field.fetched then
    return function(target, _, a, b, c, d)
      add_to_batch(number, target[KEY], is_whole and floor(a + 0.5) or a, b, c, d)
    end
  end
  return function(target, _, a, b, c, d)
    local cells, row = shared.cells, target[KEY]
    local at = row * stride + offset
    cells[at] = min(max(is_whole and floor(a + 0.5) or a, least), most)
    if width > 1 then cells[at + 1] = min(max(b, least), most) end
    if width > 2 then cells[at + 2] = min(max(c, least), most) end
    if width > 3 then cells[at + 3] = min(max(d, least), most) end
    shared.stamps[row], shared.latest = store.epoch, store.epoch
  end
end

local function or_else(read, others, name)
  return function(target) return read(target) or others[name] and others[name].read(target) or nil end
end

local function of_fields(defined)
  local declaration, found = defined.declaration, {}
  for i, field in ipairs(declaration.fields) do
    local form, read = forms[field.optional or field.cell], getter(defined.methods, "Get" .. field.accessor)
    found[field.name] = form and {
      form = form, read = field.optional and or_else(read, found, field.fallback) or read,
      write = field_writer(declaration, field, declaration.first_field + i - 1, form),
    } or false
  end
  return found
end

local by_class = {}

-- A handle's sinks by name, with false for a field that cannot move. Nil if it is no object or component.
---@return table<string, Sink|false>?
function sinks.of(target)
  local name = types.name_of(target)
  local class = component.of_class(name) or name
  if class and not by_class[class] then
    by_class[class] = istype(types.GameObject, target) and of_transforms()
      or istype(types.UIObject, target) and of_keys() or class ~= name and of_fields(class) or nil
  end
  return by_class[class]
end

-- Whether a target is still in the game.
function sinks.exists(target)
  if type(target) == "table" then return true end
  local defined = component.of_class(types.name_of(target))
  return (objects.exists(defined and defined.slot_at(target[KEY]) or target[KEY]))
end

local function index(target, key)
  return target[key]
end

-- By the name of a value's type, and then by whether the key goes through `__newindex`.
---@type table<string, table<boolean, Sink>>
sinks.in_tables = {}

for _, name in ipairs({ "number", "Vector2", "Vector3", "Color", "Quaternion" }) do
  local form, make = forms[name], forms[name].make
  -- Each frame makes a new vector, since others may hold the old one.
  local function write(target, key, a, b, c, d) rawset(target, key, make(a, b, c, d)) end
  local function assign(target, key, a, b, c, d) target[key] = make(a, b, c, d) end
  sinks.in_tables[name] = {
    [false] = { form = form, read = rawget, write = write, is_table = true, name = name },
    [true] = { form = form, read = index, write = assign, is_table = true, is_proxy = true, name = name },
  }
end

return sinks
