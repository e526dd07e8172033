-- Runs a test as a coroutine that yields to Python whenever the world is to move on.
-- Each stretch between two yields is a callback of its own, under the usual limits.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local hooks = require("venus.base.hooks")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")

local resume, status, yield = coroutine.resume, coroutine.status, coroutine.yield

local LABEL = "the test"

local test_thread = {
  ---@type Script the test file
  script = nil,
  -- All that goes on through a restore: the test's `fn`, its `thread` and its `recordings`.
  state = { recordings = {} },
}

hooks.add({
  roots = function(claim)
    if test_thread.script.id then claim(test_thread.script, nil, 0, test_thread.state) end
  end,
})

-- Runs in the test's frame. Gives what the test waits for, or nil once it is over.
local function advance(...)
  local frame, floor, thread = stack.top(), stack.floor, test_thread.state.thread
  stack.floor = frame.nesting
  local resumed, first, caught = resume(thread, ...)
  stack.nesting, stack.floor = frame.nesting, floor
  if resumed and status(thread) == "suspended" then return first end
  if resumed and first then return nil end
  if not resumed then caught = first end
  calls.caught(caught)
  calls.report(calls.fault_of(caught, frame.fn, frame.script))
end

-- Takes the reason, if what the test waited for could not be done, and whether that ends the test.
function test_thread.resume(...)
  local fault, wanted = calls.protect(test_thread.script, LABEL, test_thread.state.fn, nil, advance, ...)
  if fault then return calls.report(fault) end
  return wanted
end

-- The thread's own function is `xpcall`, so that a traceback is taken while the test's stack stands.
function test_thread.start(fn, ...)
  test_thread.state.fn, test_thread.state.thread = fn, coroutine.create(xpcall)
  return test_thread.resume(fn, calls.capture, ...)
end

local function can_wait()
  return coroutine.running() == test_thread.state.thread and stack.depth == 1 and stack.nesting == stack.floor
    and coroutine.isyieldable()
end

local function await(step, wanted)
  local refusal, final = step(wanted)
  if final then test_thread.fail(refusal) end
  if refusal then blame.raise(refusal) end
end

savable.frame("test", await, 0)

-- Has `_tools/testing/driver.py` do something between phases.
function test_thread.wait(...)
  if not can_wait() then
    blame.raise("only the test's own function can move the world on, not a callback, a coroutine, "
      .. "or a function that a library calls")
  end
  return await(yield, { ... })
end

-- Logs the failure first, so that no `pcall` can hide it. The test is never resumed.
function test_thread.fail(message)
  local member, _, place = blame.call_site()
  local frames = blame.trace()
  message = (member and member.name .. ": " or "") .. message
  calls.report({ message = message, frames = frames[1] and frames or { place } })
  if can_wait() then yield() end
  blame.raise_plain(message)
end

return test_thread
