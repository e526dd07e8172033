-- Loads each script's file once, as a behavior or as a module.
local birthmarks = require("venus.base.birthmarks")
local births = require("venus.base.births")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local compile = require("venus.scripts.compile")
local config = require("venus.config")
local data = require("venus.scripts.data")
local hooks = require("venus.base.hooks")
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local names = require("venus.base.names")
local sandbox = require("venus.scripts.sandbox")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

---@class Failure
---@field label string?
---@field fault Fault

---@class Script
---@field id integer? its place in `calls.scripts`, from when it begins to load
---@field rank integer? its file's place in the order of first load
---@field path string its label: from the project's root, unless its mod lies elsewhere
---@field mod string its mod's id, or "game"
---@field account integer that mod's number
---@field name string as a scene of the project writes it: with the id, if it is a mod's
---@field is_data boolean whether its file is YAML or JSON
---@field is_typed true? it has no file, and stands for all that `tools/typed.lua` runs
---@field order number
---@field run_on string? as `Script.RunOn` gives it
---@field version number as `Script.Version` gives it
---@field code Code?
---@field birth Birth?
---@field bound table<string, function>? the functions that were made for its sandbox alone, by name
---@field random integer[]? the state of its `math.random`
---@field env table? its globals
---@field engine table? the globals as they were before it ran
---@field trial Trial? set on a stand-in, whose chunk runs only for what it makes
---@field module string? the name that it was first required by
---@field requires table<string, true> the paths of the modules that it asked for
---@field lacks table<string, true> the names of some that were not there
---@field on_reload function?
---@field on_migrate function?
---@field loading integer? while its chunk runs, the depth of the stack there
---@field loaded boolean? its chunk has run to the end
---@field value any what the chunk returned
---@field failure Failure? why the chunk did not
---@field failed_for string? the other mod that it was being loaded for, whose doing that may be
---@field callbacks table<string, function>? set when it is first attached
---@field rejection string? why it cannot be attached
---@field groups table<boolean, Group>
---@field halted string|false the limit that it ran past
---@field is_watched boolean? by the debugger, which needs its callbacks as they are written
---@field freed true? its state was dropped for the memory limit
---@field last_fn function[] weakly holds the last of its functions to run inside another callback

local scripts = {}

local MOST_NAMES, MOST_KEPT, LONGEST_NAME, WEAK = 5000, 100, 1024, { __mode = "kv" }

local path_of, by_path, missing, pinned = {}, {}, {}, {}
local names_kept, ranks = 0, 0
local chain = {} -- The scripts whose chunks are running, outermost first.

-- Scripts can make up any number of spellings and of missing names, and no one is charged for these tables.
local function keep_name()
  names_kept = names_kept + 1
  if names_kept > MOST_NAMES then path_of, missing, names_kept = {}, {}, 0 end
end

---@return Script
function scripts.new(path)
  local qualified = python.ask("script_name", path)
  local mod, bare = names.split(qualified)
  return {
    path = path, mod = mod, name = mod == names.GAME and bare or qualified, order = 0, version = 1, halted = false,
    groups = {}, requires = {}, lacks = {}, last_fn = setmetatable({}, WEAK), is_data = data.is_module(path),
    account = origin.accounts[mod] or 0, allocated = 0, mingles = false,
  }
end

---@return Script
function scripts.at(path)
  if not by_path[path] then
    by_path[path] = scripts.new(path)
    origin.register(by_path[path])
  end
  return by_path[path]
end

-- For a file that lies outside `scripts/`.
function scripts.pin(name, path)
  pinned[name] = path
end

-- Those that have begun to load, in the order they first did.
---@return Script[]
function scripts.in_order()
  local list = table.move(calls.scripts, 1, #calls.scripts, 1, {})
  table.sort(list, function(a, b) return a.rank < b.rank end)
  return list
end

-- Gives the script, which may not be loaded yet, or nil and the reason.
---@return Script?, string?
function scripts.find(name, ...)
  if path_of[name] then return (scripts.at(path_of[name])) end
  if pinned[name] then return (scripts.at(pinned[name])) end
  local found, path = python.try("locate", name)
  if not found then return nil, path end
  keep_name()
  path_of[name] = path
  return (scripts.at(path))
end

-- Counts it among those that have begun to load, and gives it new globals.
---@param script Script
function scripts.enrol(script)
  ranks = ranks + 1
  script.id, script.rank = script.id or #calls.scripts + 1, script.rank or ranks
  calls.scripts[script.id] = script
  script.env, script.engine = sandbox.new(script)
  if script.is_data then script.engine.decode = data.decode end
end

local function paying_mod()
  local payer = origin.payer()
  return payer and payer.mod or names.GAME
end

-- A chunk can fail by how deep its caller is, or how early. So what failed for one mod is tried afresh for another.
local function forgive(script)
  if script.failure and script.failed_for and script.failed_for ~= paying_mod() and not script.halted then
    script.failure, script.rejection = nil, nil
  end
end

-- `run(script, chunk)` gives a fault or nil, and the chunk's value. It runs it at that level of the stack.
local function load(script, run, level)
  local first, trial, fault = {}, script.trial, nil
  scripts.enrol(script)
  local known = script.failed_for and script.code
  if not (trial and script.code) then script.code, fault = compile.guarded(script, known) end
  if fault then
    script.failure = { label = "Load error", fault = fault }
    return
  end
  if not trial then hooks.install(script, true) end
  local chunk, depth = setfenv(trial and trial:enter(script) or script.code.chunk, script.env), #chain + 1
  local birth, outer, outer_level = births.begin(script, first, level)
  chain[depth], script.loading, script.birth = script, level, birth
  local finished, problem, value = pcall(trial and trial.run_chunk or run, script, chunk, run)
  chain[depth], script.loading = nil, nil
  births.finish(birth, outer, outer_level)
  if trial then trial:leave() end
  if not finished then error(problem, 0) end
  if problem then
    script.failure = { label = "Exec error", fault = problem }
    script.failed_for = not trial and paying_mod() ~= script.mod and paying_mod() or nil
  else
    script.failed_for = nil
    script.loaded, script.value = true, value
    birthmarks.give(script)
  end
end

-- The one whose file scope is running, unless that has set off a callback.
---@return Script?
function scripts.loading()
  local script = chain[#chain]
  return script and script.loading == stack.depth and script or nil
end

local function run_as_callback(script, chunk)
  if not script.module then return calls.protect(script, nil, chunk, nil, chunk) end
  return calls.protect(script, nil, chunk, nil, chunk, script.module)
end

-- Runs its chunk as a callback of its own, unless that has been tried.
function scripts.run(script)
  if not (script.loaded or script.failure) then load(script, run_as_callback, stack.depth + 1) end
end

local function capture(script)
  local value, callbacks = script.value, {}
  for _, callback in ipairs(config.callbacks) do
    local fn = value[callback.name]
    if type(fn) == "function" then callbacks[callback.name] = fn end
  end
  hooks.admit(script)
  return callbacks
end

---@return Failure
function scripts.ending_failure(script, message)
  local known, line = python.try("last_line", script.path)
  return { fault = { message = message, frames = { { file = script.path, line = known and line or 1 } } } }
end

-- Gives the callbacks, or nil and why not.
local function examine(script)
  if script.failure then return nil, script.failure end
  if script.is_data then return nil, scripts.ending_failure(script, "a data module cannot be attached; require it") end
  if type(script.value) ~= "table" then
    local message = "did not return a table, but " .. types.describe(script.value) .. '; end it with "return M"'
    return nil, scripts.ending_failure(script, message)
  end
  -- Indexing may run an `__index` function.
  local fault, callbacks = calls.protect(script, nil, nil, nil, capture, script)
  return callbacks or not fault and {}, fault and { label = "Exec error", fault = fault }
end

function scripts.explain(failure)
  local fault = failure.fault
  local placed = not (fault.frames[1] or {}).column and fault.message:find("^[^\n]-:%d+: ")
  local place = not placed and fault.frames[1]
  local prefix = place and (place.line and blame.prefix(place) or place.file .. ": ") or ""
  if place and place.column then prefix = ("%s:%d:%d: "):format(place.file, place.line, place.column) end
  return (failure.label and failure.label .. ": " or "") .. prefix .. fault.message
end

-- Logs it, if there is one.
---@param failure Failure?
function scripts.report(failure)
  if failure then calls.report(failure.fault, failure.label) end
end

-- Settles whether a script whose chunk has run can be attached. Gives why not.
---@return Failure?
function scripts.admit(script)
  local callbacks, failure = examine(script)
  script.callbacks, script.rejection = callbacks or nil, failure and scripts.explain(failure)
  return failure
end

-- Gives a script that is fit to attach, or nil and the reason, which is logged the first time.
---@param place Place? where it was asked for, if not by a script
---@return Script?, string?
function scripts.for_behavior(name, place)
  local script, why = scripts.find(name)
  if not script then
    if not missing[why] then
      keep_name()
      missing[why] = true
      place = place or select(3, blame.call_site())
        or { file = python.ask("expected_script", name:sub(1, 200)) }
      calls.report({ message = why, frames = { place } }, "Load error")
    end
    return nil, "Load error: " .. why
  end
  if script.freed then return nil, calls.why_halted(script) end
  if script.loading then return nil, script.path .. " is still loading, so it cannot be attached yet" end
  forgive(script)
  if not (script.callbacks or script.rejection) then
    scripts.run(script)
    scripts.report(scripts.admit(script))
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
  local files = { script.path }
  for i = #chain, 1, -1 do
    table.insert(files, 1, chain[i].path)
    if chain[i] == script then break end
  end
  return table.concat(files, " -> ")
end

-- The names of the scripts that a module's may mean, the likeliest first. Beside a slash, a dot may be a file's own.
---@return string[]
function scripts.files_of(module, mod)
  local id, rest = names.split(module)
  local is_path = rest:find("[/\\]")
  local parted = rest:gsub("%.lua$", ""):gsub(is_path and "%f[.]%.%f[^./\\%z]" or "%.", "/")
  local files = is_path and rest ~= parted and { rest, parted, rest .. "/init" } or { parted }
  files[#files + 1] = parted .. "/init"
  for i, file in ipairs(files) do files[i] = id and id .. ":" .. file or names.qualify(mod, file) end
  return files
end

-- What `require` gives with no file: a library, or one of the functions that LuaJIT has as modules.
function scripts.builtin(module, engine)
  if sandbox.libraries[module] then return engine[module] end
  return (module == "table.new" or module == "table.clear") and sandbox.libraries.table[module:sub(#"table." + 1)]
end

function sandbox.bound.require(requirer)
  local lacked, kept, paths = 0, 0, {} -- By name, the paths of the modules that it has been given.

  local function locate(module)
    local files, why = scripts.files_of(module, requirer.mod), nil
    for _, file in ipairs(files) do
      local script, reason = scripts.find(file)
      if script then return script end
      why = why or reason
    end
    lacked = lacked + 1
    for _, file in ipairs(lacked <= MOST_KEPT and #module <= LONGEST_NAME and files or {}) do
      requirer.lacks[file] = true
    end
    blame.raise_plain("require: " .. why)
  end

  local function fetch(module)
    if type(module) ~= "string" then
      blame.raise_plain("require: argument 1 must be a string, got " .. types.describe(module))
    end
    local builtin = scripts.builtin(module, requirer.engine)
    if builtin then return builtin end
    local script = locate(module)
    if requirer.trial then script = requirer.trial:stand_in(script) end
    requirer.requires[script.path], script.module = true, script.module or module
    if script.loading then blame.raise_plain("require: the files form a cycle: " .. cycle(script)) end
    forgive(script)
    if not (script.loaded or script.failure) then
      calls.prepare(true)
      load(script, function(_, chunk) return run_as_module(module, script, chunk) end, stack.depth)
    end
    if script.freed then blame.raise_plain("require: " .. calls.why_halted(script)) end
    if script.failure then blame.raise_plain("require: " .. scripts.explain(script.failure)) end
    if kept < MOST_KEPT and #module <= LONGEST_NAME and not requirer.trial then
      paths[module], kept = script.path, kept + 1
    end
    if script.value == nil then return true end
    return script.value
  end

  ---Loads `scripts/lib/util.lua` for "lib.util", once per world, and gives what it returned.
  ---"id:lib.util" is that of another mod, and "game:lib.util" the project's.
  ---@param module string
  ---@return any
  return function(module, ...)
    local script = by_path[paths[module]]
    if script and script.module and script.value then return script.value end
    return (fetch(module))
  end
end

return scripts
