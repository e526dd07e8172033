-- What `_tools/testing/` asks for: the tests in a file, and running one of them.
local blame = require("venus.base.blame")
local passenger = require("venus.saving.passenger")
local recordings = require("venus.tools.recordings")
local scripts = require("venus.scripts.scripts")
local t = require("venus.tools.test_api")
local test_thread = require("venus.tools.test_thread")
local types = require("venus.base.types")

local testing = { resume = test_thread.resume }

local functions = {}

local function name_of(key)
  return type(key) == "string" and key or ("[%s]"):format(type(key) == "number" and key or types.describe(key))
end

-- Loads the file, and gives each test's name and line, in order. If there are none, it logs why.
function testing.open(path)
  local script, found = scripts.at(path), {}
  test_thread.script = script
  scripts.run(script)
  if script.failure then
    scripts.report(script.failure)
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
    scripts.report(scripts.ending_failure(script, "there are no tests: the file must return a table of functions, "
      .. "and it returned " .. got))
  end
  return found
end

-- In the Lua state of a restore, before the save goes in.
function testing.board(path)
  test_thread.script = scripts.at(path)
  scripts.pin(test_thread.script.name, path)
end

function testing.alight()
  test_thread.state = passenger.state
  recordings.resume()
end

function testing.start(index)
  passenger.state = test_thread.state
  -- Twice, for a test that is written `function tests:name(t)`.
  return test_thread.start(functions[index], t, t)
end

return testing
