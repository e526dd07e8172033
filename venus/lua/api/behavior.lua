-- The Behavior class. Features add the methods that start timers, tasks, listeners and requests.
require("venus.api.service_handle")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local meter = require("venus.base.meter")
local lifecycle = require("venus.behaviors.lifecycle")
local names = require("venus.base.names")
local objects = require("venus.base.objects")
local origin = require("venus.base.origin")
local services = require("venus.behaviors.services")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

---@return Instance?
local function instance_of(behavior)
  return instances.all[expect.receiver(types.Behavior, "a Behavior", behavior)]
end

local function statics_for(mod)
  ---@class Behavior
  local Class = {}

  ---Runs a script on an object. It starts before this returns if the object is active, and gets no params.
  ---@param object Object
  ---@param script ScriptName
  ---@return Behavior? behavior
  ---@return string? reason why the script was rejected
  function Class.Attach(object, script)
    local slot = expect.object(1, object)
    expect.string(2, script)
    calls.prepare(true)
    local instance, why = installer.attach(slot, names.qualify(mod, script), true)
    if instance and meter.IS_ON then origin.claim(instance) end
    if instance then lifecycle.sync(instance) end
    calls.checkpoint()
    if instance then return instance.handle end
    return nil, why
  end

  ---An object's first behavior that runs a script, or nil.
  ---@param object Object
  ---@param script ScriptName
  ---@return Behavior?
  function Class.Get(object, script, ...)
    local slot = expect.object(1, object)
    expect.string(2, script)
    local instance = installer.find(slot, names.qualify(mod, script))
    return instance and instance.handle
  end

  ---An object's behaviors, in the order they were attached.
  ---@param object Object
  ---@return Behavior[]
  function Class.GetAll(object)
    local slot, found = expect.object(1, object), {}
    if slot == 0 then return nil end
    for _, instance in ipairs(instances.on[slot] or found) do
      if not instance.doomed then found[#found + 1] = instance.handle end
    end
    return found
  end

  return Class
end

---One instance of a script. On a stale handle, getters give nil and setters do nothing.
---@class Behavior
local Behavior = {}

---Sets its own switch. `OnEnable` or `OnDisable` runs before this returns.
---@param enabled boolean
function Behavior:SetEnabled(enabled, ...)
  local instance = instance_of(self)
  expect.boolean(1, enabled)
  if instance and instance.enabled ~= enabled then
    calls.prepare(true)
    lifecycle.set_enabled(instance, enabled)
    calls.checkpoint()
  end
end

---Its own switch, whether or not its object is active. False once it is parked.
---@return boolean
function Behavior:IsEnabled()
  local instance = instance_of(self)
  return instance and instances.is_enabled(instance)
end

---The object that it is on.
---@return AnyObject
function Behavior:GetObject()
  local instance = instance_of(self)
  return instance and objects.handle(instance.slot)
end

---The script's name under `scripts/`, without `.lua`. A mod's starts with its id and a colon.
---@return string
function Behavior:GetScriptName()
  local instance = instance_of(self)
  return instance and instance.group.script.name
end

---Its `self` table itself, not a copy. It is nil until `OnCreate`, unless it runs only on another machine.
---@return table?
function Behavior:GetSelf(...)
  local instance = instance_of(self)
  if meter.IS_ON then meter.mingle() end
  if transaction.open and instance then transaction.open.keep_table(instance.self) end
  return instance and instances.shows_self(instance) and instance.self or nil
end

---Stops it at once. It is torn down when the running phase ends, and its object stays.
function Behavior:Destroy()
  local instance = instance_of(self)
  calls.prepare(false)
  if instance then lifecycle.destroy(instance) end
end

---Ends all its timers, tasks, tweens, listeners and requests.
function Behavior:CancelAll()
  local instance = instance_of(self)
  calls.prepare(false)
  if instance then services.cancel_all(instance) end
end

classes.effects[Behavior.GetSelf] = "exposes"

local function show(behavior)
  return (("Behavior(%s)"):format(Behavior.GetScriptName(behavior) or "destroyed"))
end

classes.declare({
  name = "Behavior",
  ctype = types.Behavior,
  example = "Behavior.Get(object, script)",
  statics_for = statics_for,
  methods = Behavior,
  operators = { __tostring = show },
})

-- Call it once the arguments are checked. Gives whether the instance can own anything.
local function can_start(instance, runs_callbacks)
  calls.prepare(runs_callbacks)
  return instance and not instance.group.script.halted
end

return { methods = Behavior, instance_of = instance_of, can_start = can_start }
