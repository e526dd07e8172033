local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local tasks = require("venus.features.timers.tasks")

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
---@return any ... the event's arguments
function Task.WaitForEvent(name)
  expect.string(1, name)
  return tasks.wait_for_event(tasks.current(), name)
end

classes.publish({ name = "Task", statics = Task })
