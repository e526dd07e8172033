-- The Events class, and `Behavior:Subscribe`.
local behavior = require("venus.api.behavior")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local channels = require("venus.behaviors.channels")
local classes = require("venus.base.classes")
local events = require("venus.features.events.events")
local expect = require("venus.base.expect")
local services = require("venus.behaviors.services")
local transaction = require("venus.base.transaction")

local named, select, trace = channels.named, select, events.trace

local function check(position, name, count)
  expect.string(position, name)
  local why = events.objection(name, count)
  if why then blame.raise(why) end
end

---@class Behavior
local Behavior = behavior.methods

---Calls `fn(self, ...)` with the arguments of each event of that name.
---@param name string
---@param fn fun(self: table, ...: any)
---@return ServiceHandle
function Behavior:Subscribe(name, fn)
  local instance = behavior.instance_of(self)
  expect.string(1, name)
  expect.callback(2, fn)
  if not behavior.can_start(instance, false) then return services.STALE end
  local listener = services.start(instance, "listener", fn)
  services.await_event(listener, name)
  return listener.handle
end

classes.effects[Behavior.Subscribe] = "acts"

---Named messages, which behaviors hear through `Subscribe`.
---@class Events
local Events = {}

---Runs every listener of the event before it returns, in order of subscribing.
---@param name string
---@param ... any passed as they are
function Events.Emit(name, ...)
  check(1, name, select("#", ...))
  if transaction.open then
    transaction.open.defer(Events.Emit, name, ...)
    return
  end
  if trace then trace.emit(name) end
  if not named[name] then return end
  calls.prepare(true)
  events.emit(name, ...)
  calls.checkpoint()
end

---Like `Emit`, but only for the listeners of one object's behaviors.
---@param object Object
---@param name string
---@param ... any
function Events.Send(object, name, ...)
  local slot = expect.object(1, object)
  check(2, name, select("#", ...))
  if transaction.open then
    transaction.open.defer(Events.Send, object, name, ...)
    return
  end
  if trace then trace.send(slot, name) end
  if not named[name] then return end
  calls.prepare(true)
  events.send(slot, name, ...)
  calls.checkpoint()
end

transaction.aware[Events.Emit], transaction.aware[Events.Send] = true, true

classes.publish({ name = "Events", statics = Events })
