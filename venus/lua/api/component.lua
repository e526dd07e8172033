-- A class for each component that Python declares, with a Get and a Set for each field.
-- In the annotations, `Owner` is the class of object that it fits, and `Fields` is a table of its fields.
local ffi = require("ffi")
local query_cache = require("venus.base.query_cache")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local config = require("venus.config")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local objects = require("venus.base.objects")
local stack = require("venus.base.stack")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask, istype, KEY, handles = python.ask, ffi.istype, types.KEY, objects.components

local finders = {} -- By class.

---@return Class, fun(handle: any): integer
local function define(declaration)
  local kind, name = declaration.type, declaration.class
  local ctype = types.handle(name)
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

  local function handle_at(slot, ...)
    local known = handles[slot]
    if known and known[kind] then return known[kind] end
    if slot == 0 or not query_cache.ask("has_component", slot, kind) then return nil end
    local handle = ctype(slot)
    objects.rank(handle, slot)
    handles[slot] = known or {}
    handles[slot][kind] = handle
    return handle
  end

  finders[name] = handle_at

  ---@class Component
  local Class = {}

  ---The object's component of this class, or nil.
  ---@param object Owner
  ---@return This?
  function Class.Get(object, ...)
    return (handle_at(slot_of(object)))
  end

  local get = Class.Get

  local function statics_for(mod)
    ---@class Component
    local Own = {}

    ---Adds the component. It is an error if the object has one.
    ---@param object Owner
    ---@param fields Fields? by their names in a scene file
    ---@return This
    function Own.Attach(object, fields)
      local slot = slot_of(object)
      if fields ~= nil and type(fields) ~= "table" then expect.wrong(2, "a table of fields", fields) end
      if slot ~= 0 then calls.warn(ask("attach_component", slot, kind, wire.encode(fields), mod)) end
      return (get(object))
    end

    return Own
  end

  ---Removes the component, if the object has one. Its handle goes stale.
  ---@param object Owner
  function Class.Detach(object)
    local handle = Class.Get(object)
    if handle then
      local slot = handle[KEY]
      ask("detach_component", slot, kind)
      handle[KEY], handles[slot][kind] = 0, nil
    end
  end

  local function receiver(handle)
    return (expect.receiver(ctype, noun, handle))
  end

  ---@class Component
  local Component = {}

  for _, field in ipairs(declaration.fields) do
    Component["Get" .. field.accessor] = function(self)
      local slot = receiver(self)
      if slot == 0 then return nil end
      return (wire.decode(ask("get_field", slot, kind, field.name)))
    end
    Component["Set" .. field.accessor] = function(self, value)
      local slot = receiver(self)
      local bytes = wire.try_encode(value) or expect.wrong(1, field.noun, value)
      if slot ~= 0 then calls.warn(ask("set_field", slot, kind, field.name, bytes, stack.top().script.mod)) end
    end
  end

  local function show(component)
    return (("%s(%s)"):format(name, component[KEY] ~= 0 and ask("path", component[KEY]) or "destroyed"))
  end

  return {
    name = name, ctype = ctype, example = name .. ".Get(object)", statics = Class, methods = Component,
    statics_for = statics_for, operators = { __tostring = show },
  }, receiver
end

local defined, receivers = {}, {}
for _, declaration in ipairs(config.components) do
  defined[declaration.type], receivers[declaration.type] = define(declaration)
end

return {
  -- Gives the table to put more methods in, the function that gives their receiver's slot, or 0 if it is stale,
  -- and the table for more statics.
  extend = function(kind) return defined[kind].methods, receivers[kind], defined[kind].statics end,
  handle = function(class, slot) return finders[class] and finders[class](slot) end,
  -- For one that the host declares.
  add = function(declaration) classes.publish((define(declaration))) end,
  publish_all = function()
    for _, class in pairs(defined) do classes.publish(class) end
  end,
}
