-- Brings behaviors in step with scripts that have been reloaded or restored.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local hooks = require("venus.base.hooks")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local lifecycle = require("venus.behaviors.lifecycle")
local python = require("venus.base.python")
local schedule = require("venus.behaviors.schedule")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")

-- A script as it was before.
---@class Former
---@field version number
---@field param_named table<string, any>?
---@field freed boolean?
---@field revives boolean? whether it runs again if it was halted, and its parked behaviors too
---@field restarts boolean? whether its function of `Script.OnReload` is due

---@class Instance
---@field version number? that of its data, if its script has since gone back to a lower one

local NEWER = "warning: its behaviors have data of version %g, and this script is version %g; nothing migrates it back"

local handover = {}

-- In the order they were attached.
---@return Instance[]
function handover.behaviors_of(formers)
  local found = {}
  for _, instance in pairs(instances.all) do
    local is_concerned = formers[instance.group.script] or instance.lost_a_task or instance.state == "new"
    if is_concerned and instances.exists(instance) then found[#found + 1] = instance end
  end
  return key_order.oldest_first(found)
end

-- Gives behaviors their scripts' new callbacks, states and params. It runs none of a script's code.
---@param formers table<Script, Former>
---@param has_new_code boolean? if not, they are only revived
function handover.rebind(formers, has_new_code)
  for script, former in pairs(formers) do
    if former.revives and script.loaded and not script.freed then
      script.halted, script.halt_reported = false, nil
      script.code.set_alarm(alarm)
    end
    hooks.install(script)
    -- Its file may have been only a module until a chunk attached it, during the trial.
    if next(script.groups) and not script.callbacks and scripts.admit(script) then script.callbacks = {} end
    if has_new_code and script.callbacks and script.value then hooks.admit(script) end
    for _, group in pairs(has_new_code and script.groups or {}) do schedule.rebind(group, script) end
  end
  for _, instance in ipairs(handover.behaviors_of(formers)) do
    local former = formers[instance.group.script]
    if former and former.revives then instance.parked, instance.faults = nil, nil end
    if former and has_new_code then
      hooks.bind(instance)
      if former.freed and not instance.group.script.freed then
        -- Its `self` went for the memory limit, so it begins again, as if just attached.
        schedule.leave(instance)
        hooks.remove(instance)
        installer.begin_again(instance)
      else
        installer.add_defaults(instance, former)
        hooks.reload(instance)
      end
    end
  end
  lifecycle.starts = lifecycle.starts + 1 -- A contact that no one listened to may have a listener now.
end

-- Makes the changes to the game that the new files' scope has asked for.
---@param trial Trial
function handover.act(trial)
  for _, each in ipairs(trial.waiting) do
    local fault = calls.protect(each.script, nil, nil, nil, unpack(each.call, 1, each.call.n))
    if fault then calls.report({ message = fault.message:gsub("^[^\n]-:1: ", ""), frames = { each.place } }) end
  end
end

-- Starts the behaviors that are due to, and has `run(instance, label, fn, version)` call the functions of
-- `Script.OnMigrate` and `Script.OnReload`.
---@param formers table<Script, Former>
function handover.resume(formers, run)
  local all, migrating, restarting, versions = handover.behaviors_of(formers), {}, {}, {}
  for _, instance in ipairs(all) do
    local script = instance.group.script
    local former = formers[script] or script
    local version = instance.version or former.version
    versions[instance] = version
    if instance.state ~= "new" and version > script.version then
      instance.version = version
    elseif instance.version then
      instance.version = nil
    end
    if instance.version and former.version > script.version then
      python.ask("warn_once", script.path, 1, 1, NEWER:format(version, script.version))
    end
    if instance.state ~= "new" and not script.halted then
      if script.on_migrate and (script.version > version or instance.lost_a_task) then
        table.insert(migrating, instance)
      end
      if script.on_reload and former.restarts then table.insert(restarting, instance) end
    end
    instance.lost_a_task = nil
  end
  local function call(list, label, key)
    for _, instance in ipairs(list) do
      local script = instance.group.script
      if instances.exists(instance) then run(instance, label, script[key], versions[instance]) end
    end
  end
  -- First, so that no other callback meets data of the old form.
  call(migrating, "OnMigrate", "on_migrate")
  lifecycle.refresh({}) -- Machines may have other states now, and so show other objects.
  -- A parked one's OnEnable comes next, so that what it starts is cancelled too, and not doubled.
  for _, instance in ipairs(all) do lifecycle.sync(instance) end
  for _, instance in ipairs(restarting) do services.cancel_all(instance) end
  call(restarting, "OnReload", "on_reload")
end

return handover
