-- Coroutines that count towards the depth limit, and cannot yield out of a callback.
local blame = require("venus.blame")
local calls = require("venus.calls")
local messages = require("venus.messages")
local stack = require("venus.stack")

local create, resume, running, yield = coroutine.create, coroutine.resume, coroutine.running, coroutine.yield

local library = { create = create, status = coroutine.status }

local function resumed(nesting, yieldable, ok, ...)
  stack.nesting, stack.yieldable = nesting, yieldable
  if ok then return ok, ... end
  calls.checkpoint()
  return ok, messages.tidy((...))
end

function library.resume(thread, ...)
  if type(thread) ~= "thread" then blame.raise_plain("bad argument #1 to 'resume' (coroutine expected)") end
  calls.require_depth()
  local nesting, yieldable = stack.nesting, stack.yieldable
  stack.nesting, stack.yieldable = nesting + 1, true
  return resumed(nesting, yieldable, resume(thread, ...))
end

local function unwrap(ok, ...)
  if ok then return ... end
  local value = ...
  if type(value) == "string" then blame.raise_plain(value) end
  error(value, 0)
end

function library.wrap(fn)
  if type(fn) ~= "function" then
    blame.raise_plain(("bad argument #1 to 'wrap' (function expected, got %s)"):format(type(fn)))
  end
  local thread = create(fn)
  return function(...) return unwrap(library.resume(thread, ...)) end
end

function library.yield(...)
  if not stack.yieldable then
    blame.raise_plain("attempt to yield from outside a coroutine; a callback cannot yield, whoever set it off")
  end
  return yield(...)
end

function library.running()
  return stack.yieldable and running() or nil
end

function library.isyieldable()
  return stack.yieldable and coroutine.isyieldable()
end

return library
