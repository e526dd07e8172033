-- Moves the behaviors of reloaded scripts from the old code to the new.
local drafts = require("venus.reload.drafts")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local key_order = require("venus.base.key_order")
local schedule = require("venus.behaviors.schedule")
local services = require("venus.behaviors.services")

local handover = {}

-- In the order they were attached.
---@param former table<Script, Script>
local function instances_of(former)
  local found = {}
  for _, instance in pairs(instances.all) do
    if former[instance.group.script] and instances.exists(instance) then found[#found + 1] = instance end
  end
  return key_order.oldest_first(found)
end

-- Its `self` went for the memory limit, so there is nothing to resume: it begins again, as if just attached.
local function start_over(instance)
  schedule.leave(instance)
  hooks.remove(instance)
  installer.begin_again(instance)
end

-- Runs none of a script's code.
local function convert(instance, old)
  local script = instance.group.script
  instance.parked, instance.faults = nil, nil
  hooks.bind(instance)
  -- A halt is for good for the code that it struck, and these would run that code.
  if old.halted then services.cancel_all(instance) end
  if old.freed then return start_over(instance) end
  if old.halted and instance.services and not script.on_reload then
    python.ask("warn", script.path, 1, "its timers, tasks and listeners ended with the halt; "
      .. "start them anew in a function given to Script.OnReload")
  end
  installer.add_defaults(instance, old)
  hooks.reload(instance)
end

-- Brings behaviors in step with their objects, then has `run(instance)` call each function of `Script.OnReload`.
---@param all Instance[]
function handover.restart(all, run)
  local restarting = {}
  for _, instance in ipairs(all) do
    local script = instance.group.script
    if script.on_reload and instance.state ~= "new" and not script.halted then table.insert(restarting, instance) end
  end
  -- A parked one's OnEnable comes first, so that what it starts is cancelled too, and not doubled.
  for _, instance in ipairs(all) do lifecycle.sync(instance) end
  for _, instance in ipairs(restarting) do services.cancel_all(instance) end
  for _, instance in ipairs(restarting) do
    if instances.exists(instance) then run(instance) end
  end
end

---@param list Script[] drafts that are all fit to be used
function handover.to_drafts(list)
  local former = {}
  for _, draft in ipairs(list) do
    former[draft] = drafts.adopt(draft)
    hooks.retire(former[draft])
  end
  local all = instances_of(former)
  for _, instance in ipairs(all) do convert(instance, former[instance.group.script]) end
  lifecycle.starts = lifecycle.starts + 1 -- A contact that no one listened to may have a listener now.
  local attached = installer.retry()
  handover.restart(all, function(instance)
    local script = instance.group.script
    lifecycle.invoke(instance, "OnReload", script.on_reload, former[script].version)
  end)
  for _, instance in ipairs(attached) do lifecycle.sync(instance) end
end

return handover
