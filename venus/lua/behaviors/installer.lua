-- Attaches scripts to objects. This is the only place that injects params.
local calls = require("venus.limits.calls")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local passed_params = require("venus.behaviors.passed_params")
local objects = require("venus.base.objects")
local params = require("venus.behaviors.params")
local failed_attaches = require("venus.behaviors.failed_attaches")
local schedule = require("venus.behaviors.schedule")
local scripts = require("venus.scripts.scripts")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

-- What is to be attached. A prefab's attachments serve all its instances.
---@class Attachment
---@field name string qualified, unless it is the project's
---@field enabled boolean
---@field params string? encoded
---@field file string? with `line`, where a file wrote it
---@field line integer?
---@field state string? where its machine starts
---@field places string? where each param was written, and how
---@field doubts string? encoded warnings, for params that prove to be undeclared
---@field spares string? encoded: for each param that a patch wrote, the values that it replaced, latest first
---@field earlier_states string? encoded, if a patch wrote `state`: each `state`, `file` and `line` beneath it
---@field has_handles true? its params are the host's, and may refer to objects
---@field bare true? it is `Behavior.Attach`'s, and gets no params
---@field needs_places true? a value depends on how or where it was typed
---@field lost table<string, true>? the params whose paths have been said to lead nowhere
---@field quiet true? that is not to be said
---@field warned_for table? holds the script for which its warnings have been logged
---@field logged table<string, true>? the faults in its params that have been

local installer = {
  -- Set by `venus check`, under which nothing is attached: how many attaches it has turned down.
  ---@type integer?
  withheld = nil,
  -- The params of `Prefab.Instantiate` that are the host's, whose tuples and text stand for vectors and colors.
  ---@type table<table, true>
  from_host = setmetatable({}, { __mode = "k" }),
}

local gsub = string.gsub
local GONE = "the object was destroyed"
local LARGE_PARAMS = 65536
local NONE, WEAK_KEYS, KEY, sources = {}, { __mode = "k" }, types.KEY, instances.sources

---@return Attachment
function installer.attachment(name, enabled, encoded, file, line, state, places, doubts, spares, earlier_states)
  return {
    name = name, enabled = enabled, params = encoded, file = file, line = line, state = state, places = places,
    doubts = doubts, spares = spares, earlier_states = earlier_states,
  }
end

-- From the same as a list, in which some are nil.
---@return Attachment
function installer.attachment_from(list)
  return installer.attachment(unpack(list, 1, table.maxn(list)))
end

-- A copy in which `values` stand as if its file had them, and so are converted to the declared types.
---@param attachment Attachment
---@return Attachment
function installer.overridden(attachment, values)
  local copy, merged = {}, attachment.params and wire.decode(attachment.params) or {}
  for key, value in pairs(attachment) do copy[key] = value end
  for name, value in next, values do merged[name] = value end
  copy.params, copy.spares, copy.doubts, copy.warned_for, copy.logged = wire.encode(merged), nil, nil, nil, nil
  copy.has_handles = true
  copy.places = copy.places and gsub(copy.places, "\1([^\2]*)\2[^\1]*", function(name)
    return values[name] ~= nil and "" or nil
  end)
  return copy
end

local function runs(instance, script)
  return instance.group.script == script
end

-- The first behavior on an object that runs a script.
---@return Instance?
function installer.find(slot, name, ...)
  local script = instances.on[slot] and scripts.find(name)
  return script and instances.first(slot, runs, script) or nil
end

local function origin_of(attachment)
  return attachment.file and { file = attachment.file, line = attachment.line }
end

local function decode(script, encoded, into)
  if not encoded then return end
  if #encoded < LARGE_PARAMS then return wire.decode(encoded, into) end
  -- These may run into the memory limit, and are then the script's to answer for.
  local fault = calls.protect(script, nil, nil, nil, wire.decode, encoded, into)
  if fault then calls.report(fault) end
end

local function assign(self, values)
  for name, value in next, values do rawset(self, name, value) end
end

-- True once for each version of the script.
local function is_news(attachment, script)
  if attachment.warned_for and attachment.warned_for[script] then return false end
  if attachment.warned_for then attachment.warned_for[script] = true end
  return true
end

local function log_new(attachment, faults)
  local before, now = attachment.logged or NONE, {}
  for _, fault in ipairs(faults) do
    if not before[fault.message] then calls.report(fault) end
    now[fault.message] = true
  end
  attachment.logged = now
end

local function add(script, slot, enabled)
  return instances.add(schedule.group(script, objects.is_ui(slot)), slot, enabled)
end

---@param attachment Attachment
local function add_with_params(script, slot, attachment, passed)
  local loud, values = is_news(attachment, script), nil
  if loud and attachment.doubts then params.voice_doubts(attachment, script) end
  if script.params then
    values = {}
    decode(script, attachment.params, values)
    local faults = params.resolve(script, attachment, values, slot, passed, loud)
    if faults then return nil, log_new(attachment, faults) end
  end
  local instance = add(script, slot, attachment.enabled)
  if values then assign(instance.self, values) else decode(script, attachment.params, instance.self) end
  if passed then
    assign(instance.self, passed)
    passed_params.keep(instance, passed)
  end
  local is_needed = attachment.needs_places or attachment.state
  sources[instance.handle[KEY]] = is_needed and attachment or attachment.params or true
  hooks.attach(instance, attachment)
  return instance
end

local function takes_behaviors(slot)
  return objects.exists(slot) or instances.is_stand_in(slot)
end

---@return Instance?, string?
local function attempt(slot, attachment, passed)
  if not takes_behaviors(slot) then return nil, GONE end
  local script, why = scripts.for_behavior(attachment.name, origin_of(attachment))
  if not script then
    if attachment.doubts then params.voice_doubts(attachment) end
    return nil, why
  end
  if not takes_behaviors(slot) then return nil, GONE end -- The chunk may have destroyed it.
  if attachment.bare then return add(script, slot, attachment.enabled) end
  return add_with_params(script, slot, attachment, passed)
end

-- Gives an instance that has not started, or nil and, unless a param is at fault, the reason.
---@param attachment Attachment
---@param passed table? values from a script, which go over the attachment's as they are
---@return Instance?, string?
function installer.install(slot, attachment, passed)
  if installer.withheld then
    installer.withheld = installer.withheld + 1
    return nil, "nothing is attached during a check"
  end
  local instance, why = attempt(slot, attachment, passed)
  if instance then
    if objects.rejected[slot] and not attachment.file then failed_attaches.supersede(slot, attachment.name) end
    if passed and instance.group.script.params then params.check_passed(instance.group.script, passed) end
  -- A chunk that attaches its own script would be refused again each time that it runs.
  elseif why ~= GONE and not (scripts.find(attachment.name) or NONE).loading then
    failed_attaches.add(slot, attachment, passed)
  end
  return instance, why
end

-- Logs all that attaching would say of an attachment's params and state, and attaches nothing.
---@param script Script? nil if it is unfit
---@param attachment Attachment
function installer.try_attach(script, slot, attachment)
  if attachment.doubts then params.voice_doubts(attachment, script) end
  if not script then return end
  if script.params then
    local values = {}
    decode(script, attachment.params, values)
    log_new(attachment, params.resolve(script, attachment, values, slot, nil, true) or NONE)
  end
  hooks.check(script, attachment)
end

-- As `install`, with no params and no defaults.
function installer.attach(slot, name, enabled)
  return installer.install(slot, { name = name, enabled = enabled, bare = true })
end

-- For an attachment that serves many instances, so that only the first pays for its warnings.
---@param attachment Attachment
function installer.share(attachment)
  attachment.warned_for = setmetatable({}, WEAK_KEYS)
  return attachment
end

-- What the installer was given for an instance, as far as it is kept.
---@return Attachment?
function installer.attachment_of(instance)
  local source = sources[instance.handle[KEY]]
  return type(source) == "table" and source or source and { params = source ~= true and source or nil, quiet = true }
end

local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return rawequal(a, b) end
  for key, value in next, a do
    if not is_same(value, rawget(b, key)) then return false end
  end
  for key in next, b do
    if a[key] == nil then return false end
  end
  return true
end

-- After a reload, each newly declared param gets what a fresh load would give it, unless the script has set it.
---@param old_script Script
function installer.add_defaults(instance, old_script)
  local before, script, self = old_script.param_named or NONE, instance.group.script, instance.self
  local attachment, written, values = installer.attachment_of(instance), nil, nil
  for _, param in ipairs(attachment and script.params or NONE) do
    if not before[param.name] then
      if not values then
        written, values = {}, {}
        decode(script, attachment.params, written)
        decode(script, attachment.params, values)
        params.resolve(script, attachment, values, instance.slot, nil, false)
      end
      local name, held = param.name, rawget(self, param.name)
      if type(held) == "nil" or is_same(written[name], held) then rawset(self, name, values[name]) end
    end
  end
end

local function tell_loss(script, what)
  python.ask("warn_once", script.path, 1, 1, "warning: a behavior begins again without " .. what)
end

-- Gives a behavior whose `self` went for the memory limit a new one, as if it had just been attached.
---@param instance Instance
function installer.begin_again(instance)
  instance.state, instance.self = "new", { object = objects.handle(instance.slot), behavior = instance.handle }
  local attachment, script, values = installer.attachment_of(instance), instance.group.script, {}
  if not attachment then return end
  local passed, lost = passed_params.of(instance)
  decode(script, attachment.params, values)
  if script.params then params.resolve(script, attachment, values, instance.slot, passed, false) end
  assign(instance.self, values)
  assign(instance.self, passed)
  hooks.attach(instance, attachment)
  if lost[1] then
    tell_loss(script, "params from Prefab.Instantiate that went with its memory: " .. table.concat(lost, ", "))
  elseif instances.moved[instance.serial] == instance then
    tell_loss(script, "any params or fsm that it was attached with, since a save does not keep those")
  end
end

-- Tries every rejected attach again whose script is there. The new instances have not started.
function installer.retry_attaches()
  for _, rejection in ipairs(failed_attaches.all()) do
    local attachment = rejection.attachment
    if rejection.values then attachment.params = wire.try_encode(rejection.values) end
    if scripts.find(attachment.name) and attempt(rejection.slot, attachment, rejection.passed) then
      failed_attaches.remove(rejection)
    end
  end
end

return installer
