-- Loads each script's file once, as a behavior or as a module.
local blame = require("venus.blame")
local calls = require("venus.calls")
local compile = require("venus.compile")
local config = require("venus.config")
local host = require("venus.host")
local sandbox = require("venus.sandbox")
local stack = require("venus.stack")
local states = require("venus.states")
local types = require("venus.types")

---@class Script
---@field id integer
---@field path string from the project's root
---@field name string as a scene writes it
---@field order number
---@field env table? its globals
---@field engine table? the globals as they were before it ran
---@field loading true?
---@field loaded boolean? its chunk has run to the end
---@field value any what the chunk returned
---@field failure { label: string, fault: Fault }? why the chunk did not
---@field callbacks table<string, function>? set when it is first attached
---@field states table<string, State>? set with `callbacks`, if it has any
---@field rejection string? why it cannot be attached
---@field groups table<boolean, Group>
---@field halted string? the limit that it ran past
---@field freed true? its state was dropped for the memory limit
---@field alarm table? what its guards read once it is halted
---@field set_alarm fun(slots: table)? makes its guards read another table

local scripts = {}

local by_name, by_path, missing = {}, {}, {}
local names_kept, MOST_NAMES = 0, 5000
local chain = {} -- The scripts whose chunks are running, outermost first.

-- Scripts can make up any number of spellings and of missing names, and no one is charged for these tables.
local function keep_name()
  names_kept = names_kept + 1
  if names_kept > MOST_NAMES then by_name, missing, names_kept = {}, {}, 0 end
end

-- Gives the script, which may not be loaded yet, or nil and the reason.
---@return Script?, string?
function scripts.find(name)
  if by_name[name] then return by_name[name] end
  local found, path = host.try("locate", name)
  if not found then return nil, path end
  by_path[path] = by_path[path] or {
    path = path, name = path:gsub("^[Ss]cripts/", ""):gsub("%.[Ll][Uu][Aa]$", ""), order = 0, groups = {},
  }
  keep_name()
  by_name[name] = by_path[path]
  return by_path[path]
end

-- `run(script, chunk)` gives a fault or nil, and the chunk's value.
local function load(script, run)
  script.id = script.id or #calls.scripts + 1
  calls.scripts[script.id] = script
  script.env, script.engine = sandbox.new(script)
  local chunk, fault = compile(script)
  if not chunk then
    script.failure = { label = "Load error", fault = fault }
    return
  end
  local depth = #chain + 1
  chain[depth], script.loading = script, true
  local finished, problem, value = pcall(run, script, chunk)
  chain[depth], script.loading = nil, nil
  if not finished then error(problem, 0) end
  if problem then
    script.failure = { label = "Exec error", fault = problem }
  else
    script.loaded, script.value = true, value
  end
end

local function run_as_callback(script, chunk)
  return calls.protect(script, nil, chunk, nil, chunk)
end

local function capture(script)
  local value, callbacks = script.value, {}
  for _, callback in ipairs(config.callbacks) do
    local fn = value[callback.name]
    if type(fn) == "function" then callbacks[callback.name] = fn end
  end
  script.states = states.capture(value)
  return callbacks
end

-- Gives the callbacks, or nil and why not.
local function examine(script)
  if script.failure then return nil, script.failure end
  if type(script.value) ~= "table" then
    local known, line = host.try("last_line", script.path)
    local message = "did not return a table, but " .. types.describe(script.value) .. '; end it with "return M"'
    return nil, { fault = { message = message, frames = { { file = script.path, line = known and line or 1 } } } }
  end
  -- Indexing may run an `__index` function.
  local fault, callbacks = calls.protect(script, nil, nil, nil, capture, script)
  return callbacks or not fault and {}, fault and { label = "Exec error", fault = fault }
end

local function explain(failure)
  local fault = failure.fault
  local placed = fault.message:find("^[^\n]-:%d+: ")
  local place = not placed and fault.frames[1]
  local prefix = place and (place.line and blame.prefix(place) or place.file .. ": ") or ""
  return (failure.label and failure.label .. ": " or "") .. prefix .. fault.message
end

-- Gives a script that is fit to attach, or nil and the reason, which is logged the first time.
---@param origin Place? where it was asked for, if not by a script
---@return Script?, string?
function scripts.for_behavior(name, origin)
  local script, why = scripts.find(name)
  if not script then
    if not missing[why] then
      keep_name()
      missing[why] = true
      origin = origin or select(3, blame.call_site())
        or { file = "scripts/" .. name:sub(1, 200):gsub("%.lua$", "") .. ".lua" }
      calls.report({ message = why, frames = { origin } }, "Load error")
    end
    return nil, "Load error: " .. why
  end
  if script.freed then return nil, calls.why_halted(script) end
  if script.loading then return nil, script.path .. " is still loading, so it cannot be attached yet" end
  if not (script.callbacks or script.rejection) then
    if not (script.loaded or script.failure) then load(script, run_as_callback) end
    local callbacks, failure = examine(script)
    if failure then
      script.rejection = explain(failure)
      calls.report(failure.fault, failure.label)
    else
      script.callbacks = callbacks
    end
  end
  if script.rejection then return nil, script.rejection end
  return script
end

-- A module's chunk runs as a part of the callback that requires it, on that callback's clock.
local function run_as_module(module, script, chunk)
  local nesting = stack.nesting
  stack.nesting = nesting + 1
  local ok, result = xpcall(chunk, calls.capture, module)
  stack.nesting = nesting
  if ok then return nil, result end
  -- If the caller was stopped, that says nothing of the module, and the next caller tries it afresh.
  calls.caught(result)
  return (calls.fault_of(result, chunk, script))
end

local function cycle(script)
  local names = { script.path }
  for i = #chain, 1, -1 do
    table.insert(names, 1, chain[i].path)
    if chain[i] == script then break end
  end
  return table.concat(names, " -> ")
end

local function file_of(module)
  if module:find("[/\\]") then return module end
  return (module:gsub("%.lua$", ""):gsub("%.", "/"))
end

function sandbox.bound.require(requirer)
  ---Loads `scripts/lib/util.lua` for "lib.util", once per world, and gives what it returned.
  ---@param module string
  ---@return any
  return function(module)
    if type(module) ~= "string" then
      blame.raise_plain("require: argument 1 must be a string, got " .. types.describe(module))
    end
    if sandbox.libraries[module] then return requirer.engine[module] end
    local script, why = scripts.find(file_of(module))
    if not script then blame.raise_plain("require: " .. why) end
    if script.loading then blame.raise_plain("require: the files form a cycle: " .. cycle(script)) end
    if not (script.loaded or script.failure) then
      calls.prepare(true)
      load(script, function(_, chunk) return run_as_module(module, script, chunk) end)
    end
    if script.freed then blame.raise_plain("require: " .. calls.why_halted(script)) end
    if script.failure then blame.raise_plain("require: " .. explain(script.failure)) end
    if script.value == nil then return true end
    return script.value
  end
end

return scripts
