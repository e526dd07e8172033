-- What Python's handle of a behavior can ask. Each function takes the instance.
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local utf8 = require("venus.stdlib.utf8")
local wire = require("venus.base.wire")

local inspect = {
  exists = instances.exists,
  enabled = instances.is_enabled,
  set_enabled = lifecycle.set_enabled,
  destroy = lifecycle.destroy,
}

function inspect.script(instance)
  return instance.group.script.name
end

function inspect.object(instance)
  return objects.handle(instance.slot)
end

function inspect.get(instance, key)
  return rawget(instance.self, key)
end

function inspect.has(instance, key)
  return rawget(instance.self, key) ~= nil
end

-- The value comes in a table under its key, which Python has thereby checked.
function inspect.set(instance, pair, key)
  rawset(instance.self, key, pair[key])
end

function inspect.keys(instance)
  local keys = {}
  for key, value in next, instance.self do
    -- A key that is not UTF-8 would reach Python changed, and then not be found.
    local intact = type(key) ~= "string" or utf8.len(key)
    if intact and wire.try_encode({ [key] = value }) then keys[#keys + 1] = key end
  end
  return keys
end

return inspect
