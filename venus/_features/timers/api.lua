-- The Task class, the methods of Behavior that start timers and tasks, and a service's `Wait`.
local behavior = require("venus.api.behavior")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local savable = require("venus.base.savable")
local service_handle = require("venus.api.service_handle")
local services = require("venus.behaviors.services")
local tasks = require("venus.features.timers.tasks")
local timers = require("venus.features.timers.timers")

---@class Behavior
local Behavior = behavior.methods

local instance_of, can_start = behavior.instance_of, behavior.can_start

local MOST_ARGUMENTS = 200

local function start_timer(instance, seconds, fn, period, ...)
  expect.callback(2, fn)
  if select("#", ...) > MOST_ARGUMENTS then
    blame.raise(("a timer is limited to %d arguments; put them in a table"):format(MOST_ARGUMENTS))
  end
  return can_start(instance, false) and timers.start(instance, seconds, fn, period, ...).handle or services.STALE
end

---Calls `fn(self, ...)` once, in the first later frame whose time has reached `seconds` from now.
---@param seconds number
---@param fn fun(self: table, ...: any)
---@param ... any
---@return ServiceHandle
function Behavior:After(seconds, fn, ...)
  local instance = instance_of(self)
  expect.finite(1, seconds)
  return (start_timer(instance, seconds, fn, nil, ...))
end

---Calls `fn(self, ...)` every `seconds`, without drift and at most once a frame.
---@param seconds number 0 for every frame
---@param fn fun(self: table, ...: any)
---@param ... any
---@return ServiceHandle
function Behavior:Every(seconds, fn, ...)
  local instance = instance_of(self)
  expect.finite(1, seconds)
  if seconds < 0 then blame.raise(("argument 1 must be 0 or more, got %s"):format(seconds)) end
  return (start_timer(instance, seconds, fn, seconds, ...))
end

---Runs `fn(self, ...)` at once, as a task: it may call `Task.Wait` and its like.
---@param fn fun(self: table, ...: any)
---@param ... any
---@return ServiceHandle
function Behavior:StartTask(fn, ...)
  local instance = instance_of(self)
  expect.callback(1, fn)
  if not can_start(instance, true) then return services.STALE end
  local task = tasks.start(instance, fn, ...)
  calls.checkpoint()
  return task.handle
end

for _, start in ipairs({ Behavior.After, Behavior.Every, Behavior.StartTask }) do classes.effects[start] = "acts" end

---The waits of a task that `behavior:StartTask` has started.
---@class Task
local Task = {}

---Waits as `behavior:After` does.
---@param seconds number? by default, until the next frame
function Task.Wait(seconds)
  if seconds ~= nil then expect.finite(1, seconds) end
  tasks.wait(tasks.current(), seconds or 0)
end

---Calls `predicate(self)` now and then once a frame, until it gives a true value.
---@param predicate fun(self: table): any
---@return any value
function Task.WaitUntil(predicate)
  expect.callback(1, predicate)
  return (tasks.wait_until(tasks.current(), predicate))
end

---Waits for the next event of that name.
---@param name string
---@param timeout number? seconds after which it gives nothing; an event with no arguments then gives true
---@return any ... the event's arguments
function Task.WaitForEvent(name, timeout)
  expect.string(1, name)
  if type(timeout) == "nil" or timeout == math.huge then timeout = false else expect.finite(2, timeout) end
  return tasks.wait_for_event(tasks.current(), name, timeout)
end

---@class ServiceHandle
local ServiceHandle = service_handle.methods

---In a task, waits until it has ended.
---@return boolean? finished false if it was cut short, and nil if it had ended already
function ServiceHandle:Wait()
  service_handle.service_of(self)
  local task = tasks.current()
  local other = service_handle.service_of(self)
  if other then return tasks.wait_for_end(task, other) end
end

savable.passing[Task.Wait], savable.passing[Task.WaitUntil] = true, true

classes.publish({ name = "Task", statics = Task })
