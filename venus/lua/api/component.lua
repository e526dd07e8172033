-- A class for each component that Python declares. A handle holds the component's row in its type's columns.
-- In the annotations, `Owner` is the class of object that it fits, and `Fields` is a table of its fields.
local ffi = require("ffi")
local accessors = require("venus.api.accessors")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local columns = require("venus.base.columns")
local config = require("venus.config")
local expect = require("venus.base.expect")
local key_order = require("venus.base.key_order")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local query_cache = require("venus.base.query_cache")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask, istype, KEY, handles = python.ask, ffi.istype, types.KEY, objects.components
-- In a save, a handle is its object's slot, plus this for each component of its type that comes before it.
local PER_REPEAT = 2 ^ 32

local component = {}

local by_type, by_class = {}, {}

local function define(declaration)
  local kind, name, repeatable = declaration.type, declaration.class, declaration.repeatable
  local ctype, slot_at = types.handle(name), accessors.slot_reader(declaration)
  local noun = types.describe(ctype(0))
  local fits, other = "GameObject", "UIObject"
  if declaration.ui then fits, other = other, fits end

  local function slot_of(object)
    if istype(types[other], object) then
      blame.raise(("%s is a %s component, and this is a %s"):format(name, declaration.ui and "UI" or "3D", other))
    end
    if not istype(types[fits], object) then expect.wrong(1, "a " .. fits, object) end
    return object[KEY]
  end

  local function key_of(row)
    return repeatable and kind .. " " .. row or kind
  end

  local function handle_at(slot, row)
    local known, key = handles[slot] or {}, key_of(row)
    if not known[key] then
      local handle = ctype(row)
      objects.rank(handle, slot)
      key_order.take_turn(handle)
      handles[slot], known[key] = known, handle
    end
    return known[key]
  end

  local function first_on(slot, ...)
    local known = handles[slot]
    if known and known[kind] then return known[kind] end
    local row = slot ~= 0 and query_cache.ask("component_row", slot, kind) or 0
    return row ~= 0 and handle_at(slot, row) or nil
  end

  local function all_on(slot)
    local found = wire.slots(query_cache.ask("component_rows", slot, kind))
    for i, row in ipairs(found) do found[i] = handle_at(slot, row) end
    return found
  end

  local function detach(handle)
    local row = handle[KEY]
    local slot = slot_at(row)
    ask("detach_component", kind, row)
    handles[slot][key_of(row)] = nil
    objects.retire(handle)
  end

  ---@class Component
  local Class = {}

  ---The object's component of this class, or nil. Of several, the first.
  ---@param object Owner
  ---@return This?
  function Class.Get(object, ...)
    return (first_on(slot_of(object)))
  end

  ---Removes the component that `Get` gives, if there is one. Its handle goes stale.
  ---@param object Owner
  function Class.Detach(object)
    local handle = first_on(slot_of(object))
    if handle then detach(handle) end
  end

  local function statics_for(mod)
    ---@class Component
    local Own = {}

    ---Adds the component. It is an error if the object has one, and may have no more.
    ---@param object Owner
    ---@param fields Fields? by their names in a scene file
    ---@return This
    function Own.Attach(object, fields)
      local slot = slot_of(object)
      if fields ~= nil and type(fields) ~= "table" then expect.wrong(2, "a table of fields", fields) end
      if slot == 0 then return nil end
      local place = blame.caller()
      calls.warn(ask("attach_component", slot, kind, wire.encode(fields), mod, place.file, place.line))
      return repeatable and table.remove(all_on(slot)) or first_on(slot)
    end

    return Own
  end

  -- Gives its object's slot and its own row; both are 0 if it is stale.
  local function receiver(handle)
    local row = expect.receiver(ctype, noun, handle)
    return slot_at(row), row
  end

  local methods = accessors.methods(declaration, ctype, noun)

  if repeatable then
    ---@class Repeatable
    local Several, Each = Class, methods

    ---The object's components of this class, in the order they were attached.
    ---@param object Owner
    ---@return This[]
    function Several.GetAll(object)
      local slot = slot_of(object)
      return slot ~= 0 and all_on(slot) or nil
    end

    ---Removes this one from its object. Its handle goes stale.
    function Each:Remove()
      if receiver(self) ~= 0 then detach(self) end
    end
  end

  local function show(handle)
    return (("%s(%s)"):format(name, handle[KEY] ~= 0 and ask("path", slot_at(handle[KEY])) or "destroyed"))
  end

  by_type[kind] = {
    kind = kind, methods = methods, statics = Class, receiver = receiver, slot_at = slot_at, all_on = all_on,
    declaration = declaration,
  }
  by_class[name] = by_type[kind]
  return {
    name = name, ctype = ctype, example = name .. ".Get(object)", statics = Class, methods = methods,
    statics_for = statics_for, operators = { __tostring = show },
  }
end

for _, declaration in ipairs(config.components) do classes.declare(define(declaration)) end

-- For one that the host declares.
function component.add(declaration)
  classes.publish(define(declaration))
  table.insert(config.components, declaration)
end

-- Frees the name of a class, if it is a component's.
function component.rename(name, other)
  local defined = by_class[name]
  if defined then by_class[other], by_class[name], defined.declaration.class = defined, nil, other end
end

-- Gives the table to put more methods in; the function that gives their receiver's slot and row, which are 0 if it is
-- stale; and the table for more statics.
function component.extend(kind)
  return by_type[kind].methods, by_type[kind].receiver, by_type[kind].statics
end

-- A type's `declaration`, `methods` and `slot_at`, if the class is a component's.
function component.of_class(name)
  return by_class[name]
end

-- Gives what has a type's `rows`, with their fields and working numbers by name.
function component.columns(kind)
  return (columns.named(by_type[kind].declaration))
end

-- Makes stale the handles of those that Python has removed from an object.
function component.forget_removed(slot)
  local removed = {}
  for key, handle in pairs(handles[slot] or {}) do
    if by_class[types.name_of(handle)].slot_at(handle[KEY]) ~= slot then
      removed[#removed + 1], handles[slot][key] = handle, nil
    end
  end
  objects.retire_all(removed)
end

-- The number that a save has for a handle, if it is a component's.
function component.place_of(class, handle)
  local defined = by_class[class]
  local slot = defined and defined.slot_at(handle[KEY])
  if not slot or slot == 0 or handles[slot][defined.kind] then return slot end
  for index, each in ipairs(defined.all_on(slot)) do
    if rawequal(each, handle) then return slot + (index - 1) * PER_REPEAT end
  end
end

function component.slot_in(place)
  return place % PER_REPEAT
end

-- The reverse of `place_of`.
function component.at_place(class, place)
  local defined, slot = by_class[class], place % PER_REPEAT
  return defined and python.ask("is_object", slot) and defined.all_on(slot)[(place - slot) / PER_REPEAT + 1]
end

return component
