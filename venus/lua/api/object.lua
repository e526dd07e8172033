-- What GameObject and UIObject have in common: names, hierarchy, tags and activity.
-- On a stale handle, getters give nil and setters do nothing.
local ffi = require("ffi")
local query_cache = require("venus.base.query_cache")
local births = require("venus.base.births")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local expect = require("venus.base.expect")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local store = require("venus.base.store")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local band, istype, KEY, FLAGS = bit.band, ffi.istype, types.KEY, config.flags
local ask, recall, handle, names, tags = python.ask, query_cache.ask, objects.handle, objects.names, objects.tags

local doom = python.quick("doom")

-- Asks Python for a change, then runs the callbacks of the objects that it affected.
local function change(request, ...)
  calls.prepare(true)
  lifecycle.refresh(wire.slots(ask(request, ...)))
  calls.checkpoint()
end

local function destroy(slot, position, delay)
  if type(delay) ~= "nil" then expect.finite(position, delay) end
  if not objects.exists(slot) then return end
  calls.prepare(false)
  if delay and delay > 0 then
    hooks.destroy_later(slot, delay)
    return
  end
  lifecycle.refresh(wire.slots(doom(slot)))
end

local function handles(packed)
  return (objects.handles(wire.slots(packed)))
end

local function noted(member, subject, object, ...)
  if births.open then births.note(member, subject, object) end
  return object
end

---@param name "GameObject"|"UIObject"
---@return Class
return function(name)
  local ctype, ui, noun = types[name], name == "UIObject", "a " .. name
  local CREATE, FIND = name .. ".Create", name .. ".Find"

  local function slot_of(object)
    if not istype(ctype, object) then expect.wrong(0, noun, object) end
    return object[KEY]
  end

  local function parent_slot(position, parent)
    if type(parent) == "nil" then return 0 end
    if not istype(ctype, parent) then expect.wrong(position, noun .. " or nil", parent) end
    if parent[KEY] == 0 then blame.raise("the parent was destroyed") end
    return parent[KEY]
  end

  ---@class Object
  local Class = {}

  ---Makes an active object, as the last child of `parent` or as a root.
  ---@param label string its name
  ---@param parent This?
  ---@return This
  function Class.Create(label, parent)
    expect.string(1, label)
    return (noted(CREATE, label, handle(ask("create", ui, label, parent_slot(2, parent)))))
  end

  ---Dooms an object and all below it. They are torn down when that phase ends.
  ---@param object This
  ---@param delay number? in seconds, as for `behavior:After`; by default, it is doomed at once
  function Class.Destroy(object, delay)
    if not istype(ctype, object) then expect.wrong(1, noun, object) end
    destroy(object[KEY], 2, delay)
  end

  ---Whether a value is an object of this class that has not been destroyed.
  ---@param value any
  ---@return boolean
  function Class.Exists(value)
    if istype(ctype, value) then return objects.exists(value[KEY]) end
    if expect.class_of(value) then expect.no_class(value) end
    return false
  end

  ---An object by "Name", by "/Root/Child", or by "Arm/Hand" starting at any object, active or not; else nil.
  ---@param query string
  ---@return This?
  function Class.Find(query, ...)
    expect.string(1, query)
    return (noted(FIND, query, handle(recall("find", ui, query))))
  end

  ---Every object with a tag, active or not, in the order they got it.
  ---@param tag string
  ---@return This[]
  function Class.FindAllWithTag(tag, ...)
    expect.string(1, tag)
    local found = handles(recall("tagged", ui, tag))
    if births.open then births.note(name .. ".FindAllWithTag", tag, { found }) end
    return found
  end

  ---An object of either tree.
  ---@class Object
  local Object = {}

  ---Its name, which need not be unique.
  ---@return string
  function Object:GetName(...)
    local slot = slot_of(self)
    if not names[slot] and slot ~= 0 then names[slot] = ask("name", slot) end
    return names[slot]
  end

  ---Renames it.
  ---@param label string
  function Object:SetName(label)
    local slot = slot_of(self)
    expect.string(1, label)
    if slot ~= 0 then names[slot] = nil ask("rename", slot, label) end
  end

  ---The names from its root down, as in "/Ship/Gun".
  ---@return string
  function Object:GetPath()
    local slot = slot_of(self)
    return slot ~= 0 and ask("path", slot) or nil
  end

  ---Sets its own switch. Behaviors on it and below it start or stop before this returns.
  ---@param active boolean
  function Object:SetActive(active, ...)
    local slot = slot_of(self)
    expect.boolean(1, active)
    if slot ~= 0 and active ~= (band(store.flags[slot], FLAGS.ACTIVE) ~= 0) then change("set_active", slot, active) end
  end

  ---Its own switch, whatever its ancestors' are.
  ---@return boolean
  function Object:IsActive()
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return band(store.flags[slot], FLAGS.ACTIVE) ~= 0
  end

  ---Whether it and all its ancestors are active.
  ---@return boolean
  function Object:IsActiveInHierarchy()
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return band(store.flags[slot], FLAGS.ACTIVE_IN_HIERARCHY) ~= 0
  end

  ---Its parent, or nil for a root.
  ---@return This?
  function Object:GetParent()
    return (handle(store.parent[slot_of(self)]))
  end

  ---Makes it the last child of `parent` or, given nil, a root. A loop is an error.
  ---@param parent This?
  ---@param keepWorld boolean? whether it stays put in the world; true by default
  function Object:SetParent(...)
    local slot, parent, keep_world = slot_of(self), ...
    -- `a.SetParent(b)` would otherwise quietly mean `b:SetParent(nil)`.
    if select("#", ...) == 0 then blame.raise('give it a parent or nil, and call it with ":", not "."') end
    -- And `a.SetParent(b, false)` arrives as `b:SetParent(false)`.
    if type(parent) == "boolean" then
      blame.raise(('argument 1 must be %s or nil, got a boolean; as a method it takes ":", not "."'):format(noun))
    end
    if keep_world == nil then keep_world = true end
    expect.boolean(2, keep_world)
    if slot ~= 0 then change("set_parent", slot, parent_slot(1, parent), keep_world) end
  end

  ---A new list of its children, in sibling order.
  ---@return This[]
  function Object:GetChildren(...)
    local slot = slot_of(self)
    return slot ~= 0 and handles(recall("children", slot)) or nil
  end

  ---Moves it among its siblings.
  ---@param index integer from 1, as in `GetChildren`; clamped
  function Object:SetSiblingIndex(index)
    local slot = slot_of(self)
    expect.finite(1, index)
    if slot ~= 0 then ask("set_sibling_index", slot, index - 1) end
  end

  ---An object by a path from this one, as in "Arm/Hand", or nil. ".." is the parent.
  ---@param path string
  ---@return This?
  function Object:Find(path, ...)
    local slot = slot_of(self)
    expect.string(1, path)
    if instances.is_stand_in(slot) then return (handle(ask("find_below", slot, path, true))) end
    return slot ~= 0 and noted("Find", path, handle(recall("find_below", slot, path))) or nil
  end

  ---Gives it a tag. An object holds up to 64.
  ---@param tag string
  function Object:AddTag(tag)
    local slot = slot_of(self)
    expect.string(1, tag)
    if slot ~= 0 then tags[slot] = nil ask("add_tag", slot, tag) end
  end

  ---Takes a tag away, if it has it.
  ---@param tag string
  function Object:RemoveTag(tag)
    local slot = slot_of(self)
    expect.string(1, tag)
    if slot ~= 0 then tags[slot] = nil ask("remove_tag", slot, tag) end
  end

  ---Whether it has a tag.
  ---@param tag string
  ---@return boolean
  function Object:HasTag(tag, ...)
    local slot = slot_of(self)
    expect.string(1, tag)
    if slot == 0 then return nil end
    local known = tags[slot] or {}
    if known[tag] == nil then tags[slot], known[tag] = known, ask("has_tag", slot, tag) end
    return known[tag]
  end

  ---The same as the class's `Destroy`.
  ---@param delay number?
  function Object:Destroy(delay)
    destroy(slot_of(self), 1, delay)
  end

  local function show(object)
    return (("%s(%s)"):format(name, Object.GetPath(object) or "destroyed"))
  end

  return {
    name = name, ctype = ctype, example = "self.object", statics = Class, methods = Object,
    operators = { __tostring = show },
  }
end
