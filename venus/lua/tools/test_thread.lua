-- Runs a test as a coroutine that yields to Python whenever the world is to move on.
-- Each stretch between two yields is a callback of its own, under the usual limits.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local stack = require("venus.base.stack")

local resume, status, yield = coroutine.resume, coroutine.status, coroutine.yield

local LABEL = "the test"

local test_thread = {
  ---@type Script the test file
  script = nil,
}

local test, thread = nil, nil

-- Runs in the test's frame. Gives what the test waits for, or nil once it is over.
local function advance(...)
  local frame, floor = stack.top(), stack.floor
  stack.floor = frame.nesting
  local resumed, first, caught = resume(thread, ...)
  stack.nesting, stack.floor = frame.nesting, floor
  if resumed and status(thread) == "suspended" then return first end
  if resumed and first then return nil end
  if not resumed then caught = first end
  calls.caught(caught)
  calls.report(calls.fault_of(caught, test, frame.script))
end

-- Takes the reason, if what the test waited for could not be done, and whether that ends the test.
function test_thread.resume(...)
  local fault, wanted = calls.protect(test_thread.script, LABEL, test, nil, advance, ...)
  if fault then return calls.report(fault) end
  return wanted
end

-- The thread's own function is `xpcall`, so that a traceback is taken while the test's stack stands.
function test_thread.start(fn, ...)
  test, thread = fn, coroutine.create(xpcall)
  -- The census walks a script's value, and so charges the test's locals to its file.
  test_thread.script.value, test_thread.script.test = { test_thread.script.value, thread }, thread
  return test_thread.resume(test, calls.capture, ...)
end

local function can_wait()
  return coroutine.running() == thread and stack.depth == 1 and stack.nesting == stack.floor and coroutine.isyieldable()
end

-- Has `_tools/testing/driver.py` do something between phases.
function test_thread.wait(...)
  if not can_wait() then
    blame.raise("only the test's own function can move the world on, not a callback, a coroutine, "
      .. "or a function that a library calls")
  end
  local refusal, final = yield({ ... })
  if final then test_thread.fail(refusal) end
  if refusal then blame.raise(refusal) end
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
