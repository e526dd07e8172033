-- Coroutines that count towards the depth limit, and cannot yield out of a callback.
local calls = require("venus.limits.calls")
local HAS_MODS = require("venus.base.meter").IS_ON
local heap_owners = require("venus.limits.heap_owners")
local hooks = require("venus.base.hooks")
local messages = require("venus.base.messages")
local origin = require("venus.base.origin")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")

local create, resume, running, yield = coroutine.create, coroutine.resume, coroutine.running, coroutine.yield

---@class coroutine
local library = { status = coroutine.status }

function library.create(...)
  if type((...)) ~= "function" then return create(...) end
  local thread = create(...)
  heap_owners.bodies[thread] = ...
  return thread
end

-- Passing the thread also keeps it alive: lupa clears the resumer's own reference if Python calls back into Lua.
local function resumed(thread, nesting, floor, resumer, depth, ok, ...)
  stack.nesting, stack.floor = nesting, floor
  if HAS_MODS then origin.resumed(thread, resumer, depth) end
  if ok then return ok, ... end
  calls.caught((...))
  return ok, messages.tidy((...))
end

function library.resume(...)
  local thread = ...
  if type(thread) ~= "thread" then return resume(...) end
  calls.require_depth()
  hooks.resume(thread)
  local nesting, floor, resumer, depth = stack.nesting, stack.floor, false, 0
  if HAS_MODS then resumer, depth = origin.resume(thread) end
  stack.nesting, stack.floor = nesting + 1, nesting + 1
  return resumed(thread, nesting, floor, resumer, depth, resume(...))
end

-- Reached by a tail call, so level 2 is whatever called the wrapped function. The debugger looks for `thread` here.
local function unwrap(thread, ok, ...) -- luacheck: ignore 212
  if ok then return ... end
  local value = ...
  error(value, type(value) == "string" and 2 or 0)
end

local function wrapper_of(thread)
  return function(...) return unwrap(thread, library.resume(thread, ...)) end
end

savable.closure("wrap", wrapper_of(), "thread:thread", wrapper_of)

function library.wrap(...)
  if type((...)) ~= "function" then return create(...) end
  return (wrapper_of(library.create(...)))
end

-- A callback does not belong to the coroutine that set it off.
local function in_coroutine()
  return stack.floor > stack.top().nesting
end

local function in_task()
  return stack.floor == stack.top().nesting
end

function library.yield(...)
  if in_task() then
    local advice = stack.top().task and "a task waits with Task.Wait()" or "a test waits with t:Step()"
    error("attempt to yield from outside a coroutine; " .. advice, 2)
  end
  if stack.nesting ~= stack.floor then
    if in_coroutine() then error("attempt to yield across C-call boundary", 2) end
    error("attempt to yield from outside a coroutine; a callback cannot yield, whoever set it off", 2)
  end
  return yield(...)
end

function library.running()
  return in_coroutine() and running() or nil
end

---Whether `coroutine.yield` would work here.
---@return boolean
function library.isyieldable()
  return stack.nesting == stack.floor and not in_task() and coroutine.isyieldable()
end

return library
