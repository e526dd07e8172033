-- What Python's handles can ask.
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local types = require("venus.base.types")
local utf8 = require("venus.stdlib.utf8")
local wire = require("venus.base.wire")

-- Each takes the instance.
local of_behavior = {
  exists = instances.exists,
  enabled = instances.is_enabled,
  set_enabled = lifecycle.set_enabled,
  destroy = lifecycle.destroy,
}

function of_behavior.script(instance)
  return instance.group.script.name
end

function of_behavior.object(instance)
  return objects.handle(instance.slot)
end

function of_behavior.get(instance, key)
  return rawget(instance.self, key)
end

function of_behavior.has(instance, key)
  return rawget(instance.self, key) ~= nil
end

-- The value comes in a table under its key, which Python has thereby checked.
function of_behavior.set(instance, pair, key)
  rawset(instance.self, key, pair[key])
end

function of_behavior.keys(instance)
  local keys = {}
  for key, value in next, instance.self do
    -- A key that is not UTF-8 would reach Python changed, and then not be found.
    local intact = type(key) ~= "string" or utf8.len(key)
    if intact and wire.try_encode({ [key] = value }) then keys[#keys + 1] = key end
  end
  return keys
end

local inspect = {}

function inspect.on_behavior(handle, question, a, b)
  local instance = instances.all[handle[types.KEY]]
  if instance then return of_behavior[question](instance, a, b) end
end

function inspect.behavior(slot, name)
  local instance = installer.find(slot, name)
  return instance and instance.handle
end

function inspect.behaviors(slot)
  local handles = {}
  for _, instance in ipairs(instances.on[slot] or {}) do
    if instances.exists(instance) then handles[#handles + 1] = instance.handle end
  end
  return handles
end

-- A line for each behavior: its serial, its object's slot and its script.
function inspect.identities()
  local lines = {}
  for _, each in pairs(instances.all) do
    lines[#lines + 1] = ("%d %d %s"):format(each.serial, each.slot, each.group.script.name)
  end
  return table.concat(lines, "\n")
end

function inspect.renamed(slot)
  objects.names[slot] = nil
end

return inspect
