-- Runs one test of a file, as a coroutine that yields to Python whenever the world is to move on.
-- Each stretch between two yields is a callback of its own, under the usual limits.
local blame = require("venus.blame")
local calls = require("venus.calls")
local scripts = require("venus.scripts")
local stack = require("venus.stack")
local types = require("venus.types")

local resume, status, yield = coroutine.resume, coroutine.status, coroutine.yield

local LABEL = "the test"

local testing = {
  ---@type Script the test file
  script = nil,
}

local functions, test, thread = {}, nil, nil

local function name_of(key)
  return type(key) == "string" and key or ("[%s]"):format(type(key) == "number" and key or types.describe(key))
end

-- Loads the file, and gives each test's name and line, in order. If there are none, it logs why.
function testing.open(path)
  local script, found = scripts.at(path), {}
  testing.script = script
  scripts.run(script)
  if script.failure then
    calls.report(script.failure.fault, script.failure.label)
    return found
  end
  for key, fn in next, type(script.value) == "table" and script.value or {} do
    if type(fn) == "function" then
      local case = { name = name_of(key), line = blame.start_of(fn, script).line }
      found[#found + 1], functions[case] = case, fn
    end
  end
  table.sort(found, function(a, b) return a.line < b.line or a.line == b.line and a.name < b.name end)
  for i, case in ipairs(found) do functions[i] = functions[case] end
  if not found[1] then
    local got = type(script.value) == "table" and "a table with no functions" or types.describe(script.value)
    calls.report(scripts.ending_failure(script, "there are no tests: the file must return a table of functions, "
      .. "and it returned " .. got).fault)
  end
  return found
end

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
function testing.resume(...)
  local fault, wanted = calls.protect(testing.script, LABEL, test, nil, advance, ...)
  if fault then return calls.report(fault) end
  return wanted
end

-- The thread's own function is `xpcall`, so that a traceback is taken while the test's stack stands.
function testing.start(index)
  test, thread = functions[index], coroutine.create(xpcall)
  -- The census walks a script's value, and so charges the test's locals to its file.
  testing.script.value, testing.script.test = { testing.script.value, thread }, thread
  -- Twice, for a test that is written `function tests:name(t)`.
  local t = require("venus.api.test")
  return testing.resume(test, calls.capture, t, t)
end

local function can_wait()
  return coroutine.running() == thread and stack.depth == 1 and stack.nesting == stack.floor and coroutine.isyieldable()
end

-- Has `_testing/driver.py` do something between phases.
function testing.wait(...)
  if not can_wait() then
    blame.raise("only the test's own function can move the world on, not a callback, a coroutine, "
      .. "or a function that a library calls")
  end
  local refusal, final = yield({ ... })
  if final then testing.fail(refusal) end
  if refusal then blame.raise(refusal) end
end

-- Logs the failure first, so that no `pcall` can hide it. The test is never resumed.
function testing.fail(message)
  local member, _, place = blame.call_site()
  local frames = blame.trace()
  message = (member and member.name .. ": " or "") .. message
  calls.report({ message = message, frames = frames[1] and frames or { place } })
  if can_wait() then yield() end
  blame.raise_plain(message)
end

return testing
