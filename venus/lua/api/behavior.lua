local ffi = require("ffi")
local calls = require("venus.calls")
local classes = require("venus.classes")
local expect = require("venus.expect")
local installer = require("venus.installer")
local instances = require("venus.instances")
local lifecycle = require("venus.lifecycle")
local objects = require("venus.objects")
local types = require("venus.types")

local istype, KEY = ffi.istype, types.KEY

local function slot_of(object)
  if not (istype(types.GameObject, object) or istype(types.UIObject, object)) then
    expect.wrong(1, "a GameObject or a UIObject", object)
  end
  return object[KEY]
end

---@return Instance?
local function instance_of(behavior)
  return instances.all[expect.receiver(types.Behavior, "a Behavior", behavior)]
end

---@class BehaviorClass
local Class = {}

---Runs a script on an object. It starts before this returns if the object is active, and gets no params.
---@param object Object
---@param script string
---@return Behavior? behavior
---@return string? reason why the script was rejected
function Class.Attach(object, script)
  local slot = slot_of(object)
  expect.string(2, script)
  calls.prepare(true)
  local instance, why = installer.attach(slot, script, true)
  if instance then lifecycle.sync(instance) end
  calls.checkpoint()
  if instance then return instance.handle end
  return nil, why
end

---An object's first behavior that runs a script.
---@param object Object
---@param script string
---@return Behavior?
function Class.Get(object, script)
  local slot = slot_of(object)
  expect.string(2, script)
  local instance = installer.find(slot, script)
  return instance and instance.handle
end

---An object's behaviors, in the order they were attached.
---@param object Object
---@return Behavior[]?
function Class.GetAll(object)
  local slot, found = slot_of(object), {}
  if slot == 0 then return nil end
  for _, instance in ipairs(instances.on[slot] or found) do
    if not instance.doomed then found[#found + 1] = instance.handle end
  end
  return found
end

---One instance of a script. On a stale handle, getters give nil and setters do nothing.
---@class Behavior
local Behavior = {}

---`OnEnable` or `OnDisable` runs before this returns.
---@param enabled boolean
function Behavior:SetEnabled(enabled)
  local instance = instance_of(self)
  expect.boolean(1, enabled)
  if instance and instance.enabled ~= enabled then
    calls.prepare(true)
    lifecycle.set_enabled(instance, enabled)
    calls.checkpoint()
  end
end

---Its own switch, whether or not its object is active. False once it is parked.
---@return boolean?
function Behavior:IsEnabled()
  local instance = instance_of(self)
  return instance and lifecycle.is_enabled(instance)
end

---@return Object?
function Behavior:GetObject()
  local instance = instance_of(self)
  return instance and objects.handle(instance.slot)
end

---The script's name under `scripts/`, without `.lua`.
---@return string?
function Behavior:GetScriptName()
  local instance = instance_of(self)
  return instance and instance.group.script.name
end

---Its `self` table, or nil before `OnCreate`.
---@return table?
function Behavior:GetSelf()
  local instance = instance_of(self)
  return instance and instance.state ~= "new" and instance.self or nil
end

---Stops it at once. It is torn down when the running phase ends, and its object stays.
function Behavior:Destroy()
  local instance = instance_of(self)
  calls.prepare(false)
  if instance then lifecycle.destroy(instance) end
end

local function show(behavior)
  return (("Behavior(%s)"):format(Behavior.GetScriptName(behavior) or "destroyed"))
end

classes.publish({
  name = "Behavior",
  ctype = types.Behavior,
  example = "Behavior.Get(object, script)",
  statics = Class,
  methods = Behavior,
  operators = { __tostring = show },
})
