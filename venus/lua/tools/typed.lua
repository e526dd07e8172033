-- Runs text that someone has typed: as an expression or as statements, guarded, and under the limits.
-- It is all one script of the game's, which never counts as loaded, so no save has it and no reload runs it again.
local calls = require("venus.limits.calls")
local closures = require("venus.code.closures")
local compile = require("venus.scripts.compile")
local config = require("venus.config")
local dialect = require("venus.scripts.dialect")
local memory = require("venus.limits.memory")
local TYPED = require("venus.base.names").TYPED
local scripts = require("venus.scripts.scripts")
local stack = require("venus.base.stack")

local SOURCE, MOST_BYTES = "@" .. TYPED, config.limits.script_size * 2 ^ 20

local script, running = scripts.at(TYPED), 0
local FORGETFUL = { __newindex = function() end }
script.is_typed, script.requires, script.lacks = true, setmetatable({}, FORGETFUL), setmetatable({}, FORGETFUL)

local typed = {}

-- Its `env` has the globals that last from one call to the next.
---@return Script
function typed.script()
  if running == 0 then
    if not script.id or script.freed then scripts.enrol(script) end
    script.halted, script.halt_reported, script.freed = false, nil, nil
  end
  return script
end

-- Gives a function that returns the expression's values, or what the statements return. Else nil and why not.
---@param env table? its globals
---@return function?, string?
function typed.compile(text, env)
  if #text > MOST_BYTES then return nil, ("the code is past the limit of %g MB"):format(config.limits.script_size) end
  local is_expression, as_expression = dialect.load("return " .. text, SOURCE)
  local code, why = compile.text(is_expression and "return " .. text or text, SOURCE)
  if not code then
    local says_more = as_expression and (as_expression:find("near '<eof>'$") or not why:find("Lua 5.1 has no", 1, true)
      and as_expression:find("Lua 5.1 has no", 1, true))
    return nil, says_more and as_expression or why
  end
  -- By its listing, a reload can carry a task of it on, and a save can tell what it has to leave out.
  code.script, code.digest = TYPED, ""
  closures.listing(code)
  return (setfenv(code.chunk(), env or typed.script().env))
end

local function copy(source, into)
  for key in next, into do into[key] = nil end
  for key, value in next, source do rawset(into, key, value) end
  return into
end

-- Drops no more than it takes to be within the memory limit again. Gives what the message is to add.
local function make_room(globals)
  script.freed = nil
  if not memory.is_over() then return "" end
  copy(globals, script.env)
  if not memory.is_over() then return ", so the globals that it set are as they were" end
  copy({}, globals)
  memory.free(script, calls.scripts)
  return ", so all the globals, timers, tasks and listeners of typed code are dropped"
end

-- Runs `body(fn)`, or else `fn()`, as a callback of its own. A limit ends only that, and nothing is logged.
-- Gives true and its first result, or false and the message.
---@param fn function from `typed.compile`
---@param body (fun(fn: function): any)? for work on the results that the limits are to cover too
function typed.call(fn, body)
  if stack.nesting >= config.limits.depth then
    return false, ("calls nest past the depth limit of %d"):format(config.limits.depth)
  end
  local globals = copy(typed.script().env, {})
  running = running + 1
  local finished, fault, result = pcall(calls.protect, script, nil, fn, nil, body or fn, body and fn)
  running = running - 1
  if not finished then error(fault, 0) end
  if script.halted then
    local why = "the code " .. script.halted
    return false, running == 0 and script.freed and why .. make_room(globals) or why
  end
  if fault then return false, scripts.explain({ fault = fault }) end
  return true, result
end

return typed
