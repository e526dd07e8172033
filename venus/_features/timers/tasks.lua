-- Tasks: coroutines that only the engine resumes. Each stretch between two waits is a callback of its own.
local ffi = require("ffi")
local timer_heap = require("venus.behaviors.timer_heap")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local channels = require("venus.behaviors.channels")
local clock = require("venus.base.clock")
local config = require("venus.config")
local HAS_MODS = require("venus.base.meter").IS_ON
local hooks = require("venus.base.hooks")
local lifecycle = require("venus.behaviors.lifecycle")
local origin = require("venus.base.origin")
local savable = require("venus.base.savable")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local create, resume, status, yield = coroutine.create, coroutine.resume, coroutine.status, coroutine.yield
local istype = ffi.istype

local LABEL = "a task"

local tasks = {}

-- Runs in the task's frame, and gives the fault that ended it, if one did.
---@param task Service
---@return Fault?
local function advance(task, ...)
  local frame, floor, thread = stack.top(), stack.floor, task.thread
  frame.task, stack.floor = task, frame.nesting
  hooks.resume(thread)
  local resumer, depth = false, 0
  if HAS_MODS then resumer, depth = origin.resume(thread) end
  local resumed, ok, caught = resume(thread, ...)
  if HAS_MODS then origin.resumed(thread, resumer, depth) end
  frame.task, stack.nesting, stack.floor = false, frame.nesting, floor
  if resumed and status(thread) == "suspended" then return nil end
  services.cancel(task, resumed and ok)
  if not resumed then ok, caught = false, ok end
  if ok then return nil end
  calls.caught(caught)
  return (calls.fault_of(caught, task.fn, frame.script))
end

---@param task Service
local function run(task, ...)
  local instance = task.instance
  if config.trace then lifecycle.announce(instance, LABEL) end
  local stopped, failed = calls.protect(instance.group.script, LABEL, task.fn, instance, advance, task, ...)
  if stopped or failed then
    services.cancel(task)
    lifecycle.fault(instance, LABEL, stopped or failed)
  end
end

-- The thread's own function is `xpcall`, so that a traceback is taken while the task's stack stands.
local function begin(task, ...)
  task.thread = create(xpcall)
  run(task, task.fn, calls.capture, task.instance.self, ...)
end

-- Has it begin or go on, with these values, when timers next run.
local function put_off(task, ...)
  task.holding = { count = select("#", ...), ... }
  services.await_time(task, timer_heap.now(task.instance))
end

---@param instance Instance
---@return Service
function tasks.start(instance, fn, ...)
  local task = services.start(instance, "task", fn)
  if instance.state == "new" then
    put_off(task, ...) -- No function sees a `self` before its `OnCreate`.
  else
    begin(task, ...)
  end
  return task
end

-- For one whose time has come.
---@param task Service
function tasks.wake(task)
  task.due = false
  local values = task.holding
  if type(values) ~= "table" then return run(task) end
  task.holding = false
  local go_on = task.thread and run or begin
  go_on(task, unpack(values, 1, values.count))
end

-- A task that waits for an event with a timeout, and the timer for that, each hold the other's handle.
---@return Service?
local function partner(service, kind)
  local handle = type(service.holding) == "table" and service.holding[1]
  local other = istype(types.ServiceHandle, handle) and services.all[handle[types.KEY]]
  return other and other.kind == kind and other or nil
end

-- Gives whether it had one.
---@param task Service
function tasks.drop_timeout(task)
  local timer = partner(task, "timeout")
  if not timer then return false end
  task.holding = false
  services.cancel(timer)
  return true
end

---@param timer Service
function tasks.time_out(timer)
  local task = partner(timer, "task")
  services.cancel(timer)
  if not (task and task.event) then return end
  task.holding = false
  channels.remove(task)
  run(task)
end

-- For one whose event has come.
---@param task Service
function tasks.hear(task, ...)
  -- With no arguments it would look like a timeout.
  if tasks.drop_timeout(task) and select("#", ...) == 0 then return tasks.hear(task, true) end
  channels.remove(task)
  if clock.pace.paused and not task.instance.group.ui then return put_off(task, ...) end
  run(task, ...)
end

-- The running task. Raises unless it can wait from here.
---@return Service
function tasks.current()
  local frame = stack.top()
  if not frame.task then
    blame.raise("only a task can wait, and this is not one; start one with self.behavior:StartTask(fn)")
  elseif stack.floor > frame.nesting then
    blame.raise("a task cannot wait from inside a coroutine of its own; give that work to behavior:StartTask(fn)")
  elseif stack.nesting > frame.nesting or not coroutine.isyieldable() then
    blame.raise("a task cannot wait inside a function that a library calls, such as gsub, sort or require; "
      .. "wait in the function given to StartTask")
  end
  calls.prepare(false)
  return frame.task
end

-- One that was cancelled as it ran waits for nothing, and so ends here.
---@param task Service
function tasks.wait(task, seconds)
  if services.is_live(task) then services.await_time(task, timer_heap.now(task.instance) + math.max(seconds, 0)) end
  yield()
end

local function rest()
  tasks.wait(tasks.current(), 0)
end

local function test(predicate)
  return predicate(stack.top().task.instance.self)
end

-- It rests and tests in turn. `step` is whichever is under way.
local function poll(step, predicate, resting)
  while true do
    local result = step(predicate)
    if result and not resting then
      stack.top().task.holding = false
      return result
    end
    resting = not resting
    step = resting and rest or test
  end
end

savable.frame("WaitUntil", poll, 2)
savable.passing[rest], savable.passing[tasks.wait] = true, true

---@param task Service
function tasks.wait_until(task, predicate)
  task.holding = predicate
  local resting = not (services.is_live(task) and task.instance.services.awake)
  return poll(resting and rest or test, predicate, resting)
end

---@param task Service
function tasks.wait_for_event(task, name, timeout)
  if services.is_live(task) then services.await_event(task, name) end
  if services.is_live(task) and timeout then
    local timer = services.start(task.instance, "timeout", task.fn)
    timer.holding, task.holding = { count = 1, task.handle }, { count = 1, timer.handle }
    services.await_time(timer, timer_heap.now(task.instance) + math.max(timeout, 0))
  end
  return yield()
end

---@param task Service
---@param other Service
function tasks.wait_for_end(task, other)
  if other == task then blame.raise("a task cannot wait for its own end") end
  if services.is_live(task) then services.await_end(task, other, clock.frame) end
  return yield()
end

return tasks
