-- A file's scope, in one form for a running script and for a stand-in, so that they can be compared.
local births = require("venus.base.births")
local builtins = require("venus.code.builtins")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local effects = require("venus.reload.effects")
local internals = require("venus.code.internals")
local outline = require("venus.code.outline")
local Trial = require("venus.reload.trial")
local Walk = require("venus.reload.walk")

---@class Scope
---@field value any what its chunk returned
---@field tables table<string, table> what it has put into its globals and into its copies of the libraries, by name
---@field locals table<string, Cell> those that a function can reach
---@field actions table<string, integer>? for the old files: what its chunk did to the game

local scopes = {}

-- The engine's own tables are left as they are: the others are copies.
---@param script Script
---@param real Script the same, unless it is a stand-in
function scopes.tables_of(script, real, shared, replace)
  local tables = {}
  for name, t in next, script.engine do
    if type(t) == "table" and type(name) == "string" and name ~= "_ENV" then
      local own = builtins.metatable_of(t) and setmetatable({}, builtins.metatable_of(t))
      for key, value in next, t do
        if not builtins.is_untouched(shared, real, name, key, replace and replace(value) or value) then
          own = own or {}
          rawset(own, key, value)
        end
      end
      tables[name] = own
    end
  end
  return tables
end

-- Puts a merged copy back.
---@param script Script
function scopes.put_table(script, name, own, shared)
  local t = builtins.table_of(script, name)
  if not t then return end
  for key, value in next, t do
    if not builtins.is_untouched(shared, script, name, key, value) then
      rawset(t, key, builtins.original(shared, script, name, key))
    end
  end
  for key, value in next, own do rawset(t, key, value) end
  if getmetatable(t) ~= false then debug.setmetatable(t, debug.getmetatable(own)) end
end

-- The file-scope locals that these functions have, by the name of their script.
---@param functions function[]
---@return table<string, table<string, Cell>>
function scopes.locals_in(functions)
  local found = {}
  for _, fn in ipairs(functions) do
    local origin = closures.origin(fn)
    for index, variable in ipairs(origin and origin.upvalues or {}) do
      if variable and variable.file_scope then
        local locals = found[origin.listing.script] or {}
        found[origin.listing.script] = locals
        -- Old code may have one of that name, which is no longer the file's.
        if not locals[variable.file_scope] or not origin.listing.retired then
          locals[variable.file_scope] = cells.of(fn, index)
        end
      end
    end
  end
  return found
end

-- Gives the scope of each of a trial's files that loaded, by name, with the real sandboxes' values in the place of the
-- stand-ins'. Then none of the trial's code may run again. Also gives the function that makes that change.
---@param trial Trial
---@param as_data boolean whether it is only to be compared, so that a coroutine need not be one
---@return table<string, Scope>, function
function scopes.of_trial(trial, as_data)
  local aliases, shared, found = {}, builtins.shared(), {}
  local walk
  local function replace(value)
    value = effects.originals[value] or value
    if as_data and (type(value) == "thread" or type(value) == "function" and closures.kind_of(value)) then
      return walk:add(value) and true -- It may be all that uses a local.
    end
    if aliases[value] == nil then return value end
    return aliases[value]
  end
  walk = Walk.new(replace)
  for copy, played in pairs(trial.copies) do aliases[copy], walk.seen[played] = played, true end
  for _, run in ipairs(trial.runs) do
    local real = run.real
    if run.script.code then outline.of(run.script.code) end
    if run.script.env then
      builtins.each_own(run.script, function(value, name)
        aliases[value] = real.env and not real.freed and (real.bound[name] or builtins.table_of(real, name)) or false
        walk.seen[aliases[value]] = true
      end)
    end
  end
  for _, run in ipairs(trial.runs) do
    local script = run.script
    if script.loaded and not script.freed and aliases[script.env] then
      local scope = { value = script.value, tables = scopes.tables_of(script, run.real, shared, replace) }
      found[script.name] = walk:add(scope)
      for _, more in pairs({ script.callbacks, script.on_reload, script.on_migrate }) do walk:add(more) end
    end
  end
  for _, waiting in ipairs(trial.waiting) do walk:add(waiting.call) end
  walk:add(trial.skipped)
  walk:finish()
  local locals = scopes.locals_in(walk.functions)
  for name, scope in pairs(found) do scope.locals = locals[name] or {} end
  return found, replace
end

-- What the files of running scripts make before any play. One that cannot be run again has no scope.
---@param list Script[] in the order they first loaded
---@return table<string, Scope>
function scopes.before_play(list)
  local trial = Trial.new(false)
  for _, script in ipairs(list) do
    if script.loaded then trial:add(script) end
  end
  trial:run()
  local found = scopes.of_trial(trial, true)
  for _, run in ipairs(trial.runs) do
    if found[run.real.name] then found[run.real.name].actions = run.actions end
  end
  return found
end

-- The tables that file scope made, as opposed to those that play did.
---@return table<table, true>
function scopes.original_tables()
  local found, kept = {}, {}
  for _, span in ipairs(births.spans) do
    if internals.mark_tables_between(span.first, span.last, found, true) then kept[#kept + 1] = span end
  end
  births.spans = kept
  return found
end

return scopes
