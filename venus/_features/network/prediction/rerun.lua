-- Runs a predicted object's past steps again. They have had their effects, so only what was rewound may change: its
-- transform, its move and the `self` of its behaviors. That is a transaction which always ends undone.
local blame = require("venus.base.blame")
local buffer = require("string.buffer")
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local component = require("venus.api.component")
local fields = require("venus.features.network.sharing.fields")
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local roles = require("venus.base.roles")
local services = require("venus.behaviors.services")
local Snapshot = require("venus.features.network.requests.snapshot")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")
local undo = require("venus.features.network.requests.undo")
local wire = require("venus.base.wire")

local KEY, NONE = types.KEY, {}
local ARRAY, BINARY, NIL = 0xdd, 0xc6, "\xc0"
local doom = python.quick("doom")

---@class Rerun
---@field root integer the slot of the object that was rewound
---@field slots integer[] that and those of its layout's children
---@field running Instance[] in the order of a phase
---@field selves table<table, true>
---@field reach Snapshot all that those scripts can get at, which may be parts of other behaviors' `self`
---@field clock number[] as it was
---@field undoing Transaction
---@field is_noticed boolean whether the running callback has asked `Net.IsReplaying`

---@type Rerun?
local current = nil
local rerun, open = {}, {}

local function put_head(out, tag, size)
  out:put(string.char(tag, bit.rshift(size, 24), bit.rshift(size, 16) % 256, bit.rshift(size, 8) % 256, size % 256))
end

local function put_value(out, bytes)
  if bytes then put_head(out, BINARY, #bytes) end
  out:put(bytes or NIL)
end

-- As MessagePack: a list for each object, with nil for a field that cannot be sent. Its machines' states come last.
function rerun.predicted_fields(packed)
  local slots, out = wire.slots(packed), buffer.new()
  put_head(out, ARRAY, #slots)
  for _, slot in ipairs(slots) do
    local names = fields.names(slot)
    put_head(out, ARRAY, #names + 1)
    for _, name in ipairs(names) do put_value(out, (fields.encode(slot, name))) end
    put_value(out, fields.states(slot))
  end
  return out:tostring()
end

function rerun.put_field(slot, index, bytes)
  local name = fields.names(slot)[index]
  if name then fields.receive(slot, name, bytes, true) end
end

-- It runs scripts, which may add behaviors or end them.
function rerun.put_states(slot, bytes)
  local states = fields.read_states(slot, bytes)
  for _, instance in ipairs({ unpack(instances.on[slot] or NONE) }) do
    if instances.exists(instance) and hooks.get_state(instance) then hooks.put_state(instance, states[instance]) end
  end
end

local function slot_of(handle)
  local class = component.of_class(types.name_of(handle) or "")
  return class and class.slot_at(handle[KEY]) or types.is_handle(handle) and handle[KEY] or 0
end

local function stand_in(object)
  lifecycle.refresh(wire.slots(doom(object[KEY])))
  return object
end

local function for_good(fn, ...)
  transaction.open = false
  local ok, first, second = pcall(fn, ...)
  transaction.open = open
  if not ok then error(first, 0) end
  return first, second
end

function open.intercept(fn, ...)
  local member, role = blame.members[fn], roles.of(fn)
  if member.key == "Move" and slot_of((...)) == current.root then
    return fn(...)
  elseif role == "makes" then
    return (stand_in(fn(...)))
  elseif role == "attaches" and member.class.statics.Get then
    if not objects.exists(slot_of((...))) then return for_good(fn, ...) end
    return member.class.statics.Get(...)
  elseif member.class.name == "Behavior" then
    return services.STALE
  end
end

-- The object's own listeners may be how it moves. All others have heard the event, unless the script knows better.
function open.defer(fn, ...)
  local member = blame.members[fn]
  if not (member and member.class.name == "Events") then return end
  if current.is_noticed then
    for_good(fn, ...)
    return
  end
  local target = member.key == "Send" and slot_of((...))
  for _, slot in ipairs(current.slots) do
    if slot == (target or slot) then hooks.rerun_event(slot, select(target and 2 or 1, ...)) end
  end
end

function open.notice_rerun()
  current.is_noticed = true
  return true
end

-- No handler is running.
open.reject = function() blame.raise("it is only for a handler; see behavior:Handle") end
open.on_commit = open.reject

function open.mutes_print()
  return not current.is_noticed
end

-- It is a behavior's `self`, which may lead back to one that was rewound, or else a random stream.
function open.keep_table(t)
  if not (current.selves[t] or rawget(t, "behavior")) then return current.undoing.keep_table(t) end
  current.reach:add(t)
  current.reach:follow()
end

function open.keep_transform(slot)
  if slot ~= current.root then current.undoing.keep_transform(slot) end
end

function open.keep_component(kind, row)
  current.undoing.keep_component(kind, row)
end

function open.keep_value(handle, get, set)
  current.undoing.keep_value(handle, get, set)
end

local function runs_before(a, b)
  local first, second = a.group.script, b.group.script
  if first.order ~= second.order then return first.order < second.order end
  if first ~= second then return first.rank < second.rank end
  return a.position < b.position
end

function rerun.begin_rerun(packed)
  local slots, running, selves = wire.slots(packed), {}, {}
  for _, slot in ipairs(slots) do
    for _, instance in ipairs(instances.on[slot] or NONE) do
      -- One that runs only on clients has no part in the server's result.
      if lifecycle.is_running(instance) and not instance.group.ui and instance.group.script.run_on ~= "client" then
        running[#running + 1], selves[instance.self] = instance, true
      end
    end
  end
  if not running[1] then return end
  table.sort(running, runs_before)
  local reach = Snapshot.new()
  for _, instance in ipairs(running) do
    reach:add(instance.self)
    reach:add(instance.group.script.value)
  end
  reach:follow()
  undo.begin(running[1])
  current = {
    root = slots[1], slots = slots, running = running, selves = selves, undoing = transaction.open, is_noticed = false,
    reach = reach, clock = { clock.frame, clock.time, clock.delta, clock.real_time, clock.real_delta },
  }
  transaction.open = open
end

-- A fault has counted towards parking once already.
local function run(instance, label, fn, ...)
  if not fn or instance.group.script.halted or not lifecycle.is_running(instance) then return end
  current.is_noticed = false
  local fault = calls.protect(instance.group.script, label, fn, instance, fn, instance.self, ...)
  if not fault then return end
  fault.excused = true
  lifecycle.fault(instance, label, fault)
end

local function set_clock(...)
  clock.frame, clock.time, clock.delta, clock.real_time, clock.real_delta = ...
end

function rerun.rerun_step(states_before, states_after, later_steps, ...)
  if not current then return end
  set_clock(...)
  for _, instance in ipairs(current.running) do run(instance, "FixedUpdate", instance.group.callbacks.FixedUpdate) end
  local from, to = fields.read_states(current.root, states_before), fields.read_states(current.root, states_after)
  for _, instance in ipairs(current.running) do
    hooks.rerun(instance, from[instance], to[instance], later_steps, run)
  end
end

function rerun.rerun_callback(name, ...)
  for _, instance in ipairs(current and current.running or NONE) do
    if instance.slot == current.root then run(instance, name, instance.group.callbacks[name], ...) end
  end
end

function rerun.end_rerun()
  if not current then return end
  set_clock(unpack(current.clock))
  local ended = current
  current = nil
  undo.finish(false)
  ended.reach:restore_selves(ended.selves)
end

return rerun
