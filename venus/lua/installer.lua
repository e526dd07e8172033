-- Attaches scripts to objects. This is the only place that injects params.
local calls = require("venus.calls")
local instances = require("venus.instances")
local lifecycle = require("venus.lifecycle")
local objects = require("venus.objects")
local schedule = require("venus.schedule")
local scripts = require("venus.scripts")
local wire = require("venus.wire")

local installer = {}

local GONE = "the object was destroyed"

-- Gives an instance that has not started, or nil and the reason.
---@param origin Place?
---@return Instance?, string?
function installer.attach(slot, name, enabled, origin)
  if not objects.exists(slot) then return nil, GONE end
  local script, why = scripts.for_behavior(name, origin)
  if not script then return nil, why end
  if not objects.exists(slot) then return nil, GONE end -- The chunk may have destroyed it.
  return instances.add(schedule.group(script, objects.is_ui(slot)), slot, enabled)
end

-- The first behavior on an object that runs a script.
---@return Instance?
function installer.find(slot, name)
  local attached = instances.on[slot]
  local script = attached and scripts.find(name)
  for i = 1, script and #attached or 0 do
    local instance = attached[i]
    if instance.group.script == script and not instance.doomed then return instance end
  end
end

-- `entries` has five values for each script: a slot, its name, whether it is enabled, encoded params and a line.
-- Returns the handle of the last one, unless it was rejected.
function installer.install(entries, file)
  local attached, instance = {}, nil
  for i = 1, #entries, 5 do
    local slot, name, enabled, params, line = unpack(entries, i, i + 4)
    instance = installer.attach(slot, name, enabled, file and { file = file, line = line })
    if instance and params then
      for key, value in pairs(wire.decode(params)) do instance.self[key] = value end
    end
    attached[#attached + 1] = instance
    calls.checkpoint()
  end
  for _, each in ipairs(attached) do lifecycle.sync(each) end
  return instance and instance.handle
end

return installer
