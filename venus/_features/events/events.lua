-- Delivers an event to listeners, to waiting tasks and to the host.
local alarm = require("venus.base.alarm").cells
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local channels = require("venus.behaviors.channels")
local config = require("venus.config")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local GAME = require("venus.base.names").GAME
local lifecycle = require("venus.behaviors.lifecycle")
local origin = require("venus.base.origin")
local profile = require("venus.limits.profile")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")
local wire = require("venus.base.wire")

local named, select, sub = channels.named, select, string.sub

local ENGINE_PREFIX, MOST_ARGUMENTS = "venus:", 200
-- Up to so few rows, a channel takes no loop. From so many, it has a loop of its own.
local FEW, MANY = 8, 16
local NONE = {}
local LOOP = python.ask("module", "features.events.loop")

-- A subscription of Python's.
---@class HostListener
---@field kind "host"
---@field id integer
---@field event string|false
---@field within Channel|false
---@field at integer|false

local trace = config.trace and require("venus.features.events.trace")
local events = { questions = {}, trace = trace }

local shared_loop = loadstring(LOOP)(alarm, stack.assign)
---@type table<integer, HostListener>
local host_listeners = {}

-- Why a script or the host may not emit this, if it may not.
---@return string?
function events.objection(name, count)
  if sub(name, 1, #ENGINE_PREFIX) == ENGINE_PREFIX then
    return (('only the engine emits events whose names start with "%s"'):format(ENGINE_PREFIX))
  elseif count > MOST_ARGUMENTS then
    return (("an event is limited to %d arguments; put them in a table"):format(MOST_ARGUMENTS))
  end
end

---@param listener HostListener
local function tell_host(listener, ...)
  local bytes, why = wire.try_encode_all(...)
  if not bytes then
    return python.ask("events.missed", listener.event, blame.prefix((select(3, blame.call_site()))) .. why)
  end
  -- It may emit in turn.
  stack.nesting = stack.nesting + 1
  local outer = origin.enter_host()
  python.ask("events.deliver", listener.id, bytes)
  stack.leave_host(outer)
  stack.nesting = stack.nesting - 1
end

-- One protected call serves all the plain listeners, until something goes wrong. Gives the last row that it ran.
---@param channel Channel
local function run_protected(channel, first, last, ...)
  if not channel.loop and last - first >= MANY then channel.loop = loadstring(LOOP)(alarm, stack.assign) end
  local frame, owner = stack.frames[stack.depth + 1], channel.owners[first]
  local fault = calls.protect(owner.group.script, channel.label, channel.fns[first], owner,
    channel.loop or shared_loop, channel, frame, first, last, select("#", ...), ...)
  local row = frame.cells[1]
  frame.members = false
  if fault then lifecycle.fault(channel.owners[row], channel.label, fault) end
  return row
end

-- Gives the last row that it has dealt with. The channel must be pinned.
---@param channel Channel
local function deliver_from(channel, row, last, ...)
  local member = channel.selves[row] and channel.members[row]
  if member and member.kind == "host" then
    tell_host(member, ...)
  elseif member and member.instance.group.script.halted then
    services.sync(member.instance) -- They all rest, until an edit lets its script run again.
  elseif member and member.kind ~= "listener" then
    services.kinds[member.kind].hear(member, ...)
  elseif member and (row == last or config.trace or profile.on) then
    lifecycle.invoke(member.instance, channel.label, member.fn, ...)
  elseif member then
    row = run_protected(channel, row, last, ...)
  end
  return row
end

-- It recurses, because the JIT inlines that into the emitter's trace, listeners and all, while a loop would end it.
local function deliver_few(channel, row, last, ...)
  deliver_from(channel, row, row, ...)
  if row < last then return deliver_few(channel, row + 1, last, ...) end
end

local function deliver_many(channel, last, ...)
  local row = 0
  while row < last do row = deliver_from(channel, row + 1, last, ...) end
end

function events.emit(name, ...)
  local channel = named[name]
  if not channel then return end
  local last, outer = channels.pin(channel)
  if last <= FEW then deliver_few(channel, 1, last, ...) else deliver_many(channel, last, ...) end
  channels.unpin(channel, outer)
end

-- Looks through the object's own services, however many others listen.
local function gather(rows, name, attached, index, service, ...)
  local instance = attached[index]
  if not instance then return rows end
  service = instance.services and (service or instance.services).next
  if not service or service == instance.services then return gather(rows, name, attached, index + 1, nil) end
  if service.event == name then rows[#rows + 1] = service.at end
  return gather(rows, name, attached, index, service)
end

local function deliver_rows(channel, rows, index, ...)
  deliver_from(channel, rows[index], rows[index], ...)
  if rows[index + 1] then return deliver_rows(channel, rows, index + 1, ...) end
end

function events.send(slot, name, ...)
  local channel, rows = named[name], gather({}, name, instances.on[slot] or NONE, 1, nil)
  if not rows[1] then return end
  if rows[2] then table.sort(rows) end
  local _, outer = channels.pin(channel)
  deliver_rows(channel, rows, 1, ...)
  channels.unpin(channel, outer)
end

function events.send_to_listeners(slot, name, ...)
  local channel, rows = named[name], gather({}, name, instances.on[slot] or NONE, 1, nil)
  if not rows[1] then return end
  table.sort(rows)
  local _, outer = channels.pin(channel)
  for _, row in ipairs(rows) do
    if channel.selves[row] and channel.members[row].kind == "listener" then deliver_from(channel, row, row, ...) end
  end
  channels.unpin(channel, outer)
end

-- The mod that wrote the listener, or else the one whose behavior has it. The host hears what the game does.
local function mod_of(member)
  if not (member and member.instance) then return GAME end
  local patron = member.fn and origin.patron(member.fn)
  if patron then return patron.mod end
  local file = member.fn and blame.script_file(debug.getinfo(member.fn, "S"))
  local mod = file and scripts.at(file).mod or GAME
  return mod ~= GAME and mod or member.instance.group.script.mod
end

local function too_deep()
  if stack.nesting >= config.limits.depth then
    return ("events nest past the depth limit of %d; do they set each other off?"):format(config.limits.depth)
  end
end

-- For the host or the engine. Gives the reason for a refusal.
local function emit_from_outside(name, ...)
  local why = too_deep()
  if why then return why end
  events.emit(name, ...)
end

function events.emit_relayed(name, ...)
  if trace then trace.emit(name) end
  events.emit(name, ...)
end

-- For the engine. A first argument that is a table has what each mod is to hear, and under "" what the rest are.
function events.announce(name, ...)
  if trace then trace.announce(name) end
  local by_mod, channel = ..., named[name]
  if type(by_mod) ~= "table" or not channel then return emit_from_outside(name, ...) end
  local last, outer = channels.pin(channel)
  for row = 1, last do
    deliver_from(channel, row, row, by_mod[mod_of(channel.members[row])] or by_mod[""], select(2, ...))
  end
  channels.unpin(channel, outer)
end

function events.questions.emit(name, arguments, count)
  local why = events.objection(name, count)
  if trace and not why then trace.emit(name) end
  return why or emit_from_outside(name, unpack(arguments, 1, count))
end

function events.questions.send_from_host(slot, name, arguments, count)
  local why = events.objection(name, count) or too_deep()
  if why then return why end
  if trace then trace.send(slot, name) end
  if named[name] then events.send(slot, name, unpack(arguments, 1, count)) end
end

-- For the engine: to the listeners on each of those objects in turn, and then to the host's.
function events.questions.bubble(slots, name, ...)
  if trace then trace.announce(name, slots) end
  for _, slot in ipairs(named[name] and slots or NONE) do
    if named[name] then events.send(slot, name, ...) end
  end
  local channel = named[name]
  if not channel then return end
  local last, outer = channels.pin(channel)
  for row = 1, last do
    if channel.members[row] and channel.members[row].kind == "host" then deliver_from(channel, row, row, ...) end
  end
  channels.unpin(channel, outer)
end

function events.send_from_engine(slot, name, ...)
  if named[name] then events.send(slot, name, ...) end
end

function events.questions.subscribe(id, name)
  if host_listeners[id] then return end
  local listener = { kind = "host", id = id, event = name, within = false, at = false }
  host_listeners[id] = listener
  channels.add(listener)
  channels.switch(listener, true)
end

function events.questions.unsubscribe(id)
  if host_listeners[id] then channels.remove(host_listeners[id]) end
  host_listeners[id] = nil
end

return events
