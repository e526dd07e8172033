-- Attaches scripts to objects. This is the only place that injects params.
local calls = require("venus.calls")
local first_states = require("venus.first_states")
local host = require("venus.host")
local instances = require("venus.instances")
local leftovers = require("venus.leftovers")
local objects = require("venus.objects")
local params = require("venus.params")
local rejections = require("venus.rejections")
local schedule = require("venus.schedule")
local scripts = require("venus.scripts")
local types = require("venus.types")
local wire = require("venus.wire")

-- What is to be attached. A prefab's orders serve all its instances.
---@class Order
---@field name string qualified, unless it is the project's
---@field enabled boolean
---@field params string? encoded
---@field file string? with `line`, where a layout wrote it
---@field line integer?
---@field state string? where its machine starts
---@field places string? where each param was written, and how
---@field doubts string? encoded warnings, for params that prove to be undeclared
---@field spares string? encoded: for each param that a patch wrote, the values that it replaced, latest first
---@field earlier_states string? encoded, if a patch wrote `state`: each `state`, `file` and `line` beneath it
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
}

local GONE = "the object was destroyed"
local LARGE_PARAMS = 65536
local NONE, WEAK_KEYS, KEY, sources = {}, { __mode = "k" }, types.KEY, instances.sources

---@return Order
function installer.order(name, enabled, encoded, file, line, state, places, doubts, spares, earlier_states)
  return {
    name = name, enabled = enabled, params = encoded, file = file, line = line, state = state, places = places,
    doubts = doubts, spares = spares, earlier_states = earlier_states,
  }
end

-- From the same as a list, in which some are nil.
---@return Order
function installer.order_from(list)
  return installer.order(unpack(list, 1, table.maxn(list)))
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

local function origin_of(order)
  return order.file and { file = order.file, line = order.line }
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
local function is_news(order, script)
  if order.warned_for and order.warned_for[script] then return false end
  if order.warned_for then order.warned_for[script] = true end
  return true
end

local function log_new(order, faults)
  local before, now = order.logged or NONE, {}
  for _, fault in ipairs(faults) do
    if not before[fault.message] then calls.report(fault) end
    now[fault.message] = true
  end
  order.logged = now
end

local function add(script, slot, enabled)
  return instances.add(schedule.group(script, objects.is_ui(slot)), slot, enabled)
end

---@param order Order
local function add_with_params(script, slot, order, passed)
  local loud, values = is_news(order, script), nil
  if loud and order.doubts then params.voice_doubts(order, script) end
  if script.params then
    values = {}
    decode(script, order.params, values)
    local faults = params.resolve(script, order, values, slot, passed, loud)
    if faults then return nil, log_new(order, faults) end
  end
  local instance = add(script, slot, order.enabled)
  if values then assign(instance.self, values) else decode(script, order.params, instance.self) end
  if passed then
    assign(instance.self, passed)
    leftovers.keep(instance, passed)
  end
  sources[instance.handle[KEY]] = (order.needs_places or order.state) and order or order.params or true
  if order.state then first_states.start(instance, order) end
  return instance
end

---@return Instance?, string?
local function attempt(slot, order, passed)
  if not objects.exists(slot) then return nil, GONE end
  local script, why = scripts.for_behavior(order.name, origin_of(order))
  if not script then
    if order.doubts then params.voice_doubts(order) end
    return nil, why
  end
  if not objects.exists(slot) then return nil, GONE end -- The chunk may have destroyed it.
  if order.bare then return add(script, slot, order.enabled) end
  return add_with_params(script, slot, order, passed)
end

-- Gives an instance that has not started, or nil and, unless a param is at fault, the reason.
---@param order Order
---@param passed table? values from a script, which go over the order's as they are
---@return Instance?, string?
function installer.install(slot, order, passed)
  if installer.withheld then
    installer.withheld = installer.withheld + 1
    return nil, "nothing is attached during a check"
  end
  local instance, why = attempt(slot, order, passed)
  if instance then
    if objects.rejected[slot] and not order.file then rejections.supersede(slot, order.name) end
    if passed and instance.group.script.params then params.check_passed(instance.group.script, passed) end
  -- A chunk that attaches its own script would be refused again each time that it runs.
  elseif why ~= GONE and not (scripts.find(order.name) or NONE).loading then
    rejections.add(slot, order, passed)
  end
  return instance, why
end

-- Logs all that attaching would say of an order's params and state, and attaches nothing.
---@param script Script? nil if it is unfit
---@param order Order
function installer.rehearse(script, slot, order)
  if order.doubts then params.voice_doubts(order, script) end
  if not script then return end
  if script.params then
    local values = {}
    decode(script, order.params, values)
    log_new(order, params.resolve(script, order, values, slot, nil, true) or NONE)
  end
  if order.state then first_states.choose(script, order) end
end

-- As `install`, with no params and no defaults.
function installer.attach(slot, name, enabled)
  return installer.install(slot, { name = name, enabled = enabled, bare = true })
end

-- For an order that serves many instances, so that only the first pays for its warnings.
---@param order Order
function installer.share(order)
  order.warned_for = setmetatable({}, WEAK_KEYS)
  return order
end

-- What the installer was given for an instance, as far as it is kept.
---@return Order?
function installer.order_of(instance)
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
  local order, written, values = installer.order_of(instance), nil, nil
  for _, param in ipairs(order and script.params or NONE) do
    if not before[param.name] then
      if not values then
        written, values = {}, {}
        decode(script, order.params, written)
        decode(script, order.params, values)
        params.resolve(script, order, values, instance.slot, nil, false)
      end
      local name, held = param.name, rawget(self, param.name)
      if type(held) == "nil" or is_same(written[name], held) then rawset(self, name, values[name]) end
    end
  end
end

local function tell_loss(script, what)
  host.ask("warn_once", script.path, 1, 1, "warning: a behavior begins again without " .. what)
end

-- Gives a behavior whose `self` went for the memory limit a new one, as if it had just been attached.
---@param instance Instance
function installer.begin_again(instance)
  instance.state, instance.self = "new", { object = objects.handle(instance.slot), behavior = instance.handle }
  local order, script, values = installer.order_of(instance), instance.group.script, {}
  if not order then return end
  local passed, lost = leftovers.of(instance)
  decode(script, order.params, values)
  if script.params then params.resolve(script, order, values, instance.slot, passed, false) end
  assign(instance.self, values)
  assign(instance.self, passed)
  if order.state then first_states.start(instance, order) end
  if lost[1] then
    tell_loss(script, "params from Prefab.Instantiate that went with its memory: " .. table.concat(lost, ", "))
  elseif instances.moved[instance.serial] == instance then
    tell_loss(script, "any params or fsm that it was attached with, since a save does not keep those")
  end
end

-- Tries every rejected attach and unknown `fsm` state again. Gives the new instances, which have not started.
---@return Instance[]
function installer.retry()
  local made = {}
  first_states.retry()
  for _, rejection in ipairs(rejections.all()) do
    local instance = attempt(rejection.slot, rejection.order, rejection.passed)
    if instance then
      rejections.remove(rejection)
      made[#made + 1] = instance
    end
  end
  return made
end

return installer
