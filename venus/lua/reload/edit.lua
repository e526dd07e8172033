-- Takes edited files into a running game. A hot reload and a restore both end here.
local births = require("venus.base.births")
local builtins = require("venus.code.builtins")
local calls = require("venus.limits.calls")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local internals = require("venus.code.internals")
local merge = require("venus.reload.merge")
local names = require("venus.base.names")
local Relink = require("venus.reload.relink")
local scopes = require("venus.reload.scopes")
local scripts = require("venus.scripts.scripts")
local Walk = require("venus.reload.walk")

local LOSSES = {
  ["function"] = "this function is not found in the edited script, so it is nil, and any timer or listener of it ends",
  upvalue = 'this function now uses "%s", which it was made without, so it is nil, '
    .. 'and any timer or listener of it ends',
  generated = "this file no longer gives `load` the text of a function that the game held, so that is nil",
  typed = "a save holds no code, so a function that was typed is nil, and any timer, task or listener of it ends",
  wait = "this wait is not found in the edited script, so its task or coroutine ends; "
    .. "a function given to Script.OnMigrate can start it anew",
}

---@class Edit
---@field trial Trial of the new files, which has run
---@field bases table<string, Scope> by script
---@field locals table<string, table<string, Cell>>? the played ones, if the functions do not tell
---@field listings table<string, Listing>? a save's
---@field carried any[]? more that holds scripts' values
---@field quiet any[]? the same, where a loss is not worth a word
---@field warn fun(path: string, line: integer, message: string, is_of_code: boolean?)

local edit = {}

local DECLARED = {
  "order", "version", "params", "param_named", "on_reload", "on_migrate", "value", "callbacks", "rejection", "lacks",
  "module", "run_on",
}

-- Makes a stand-in's version of its file the one that runs.
---@param run Rerun
local function adopt(run)
  local real, script = run.real, run.script
  if real.code and real.code ~= script.code then
    local old = closures.listing(real.code)
    old.retired, old.halted = true, real.halted and true or nil
  end
  for _, name in ipairs(DECLARED) do real[name] = script[name] end
  for path in pairs(script.requires) do real.requires[path] = true end
  real.code, real.loaded, real.failure, real.strays = script.code, true, nil, nil
  real.birth = { clock = script.birth.clock, random = script.birth.random, answers = script.birth.answers }
  table.insert(births.spans, { first = script.birth.first, last = script.birth.last })
end

-- A save of format 1 does not say which upvalues are the file's locals, so they go by their names.
local function guess_locals(walk, name, fresh)
  local found = {}
  for fn in pairs(walk.seen) do
    local ghost = closures.ghosts[fn]
    for key, cell in pairs(ghost and ghost.script == name and ghost.cells or {}) do
      if fresh.locals[key] then found[key] = cell end
    end
  end
  return found
end

---@param given Edit
local function relink_for(given)
  local loaded, told = {}, {}
  local function lose(name, line, what, upvalue)
    if names.generator(name) then name, line, what = names.generator(name), 1, "generated" end
    if name == names.TYPED then what = "typed" end
    local script = name and scripts.find(name)
    local place = ("%s:%d:%s"):format(name, line, what)
    local message = LOSSES[what]:format(upvalue)
    if not told[place] then given.warn(script and script.path or tostring(name), line, message, true) end
    told[place] = true
  end
  for _, script in ipairs(calls.scripts) do
    if script.loaded then closures.enrol(loaded, script) end
  end
  return Relink.new({
    scripts = loaded, listings = given.listings or {}, standing = {}, twins = {}, locals = {}, lose = lose,
    cell_of = cells.register(), alias = function(value) return value end,
  })
end

-- For a save that has old code, and whose scripts are as they were. Gives false if it is damaged.
---@param given Edit
function edit.drop_old_code(given)
  return relink_for(given):run(given.carried, given.quiet)
end

---@param given Edit
---@return Versions[]
local function versions_of(given, fresh, walk, shared)
  local files, locals = {}, scopes.locals_in(walk.functions)
  for _, run in ipairs(given.trial.runs) do
    local real, name = run.real, run.real.name
    if fresh[name] then
      local file = { script = real, run = run, fresh = fresh[name], edited = run.edited }
      if run.was_played then
        local saved = given.locals and given.locals[name]
        file.base, file.restarts = given.bases[name], run.edited and run.script.on_reload ~= nil
        file.played = {
          value = real.value, tables = scopes.tables_of(real, real, shared),
          locals = saved or locals[name] or guess_locals(walk, name, fresh[name]),
        }
      end
      files[#files + 1] = file
    end
  end
  return files
end

-- Gives false if a save's frame does not fit its function.
---@param given Edit
function edit.apply(given)
  local trial, originals, walk = given.trial, scopes.original_tables(), Walk.new()
  for _, run in ipairs(trial.runs) do
    local real = run.real
    run.was_played = real.loaded and not real.freed
    if run.script.loaded and not run.was_played and (run.revives or not real.freed) then
      local random = real.freed and real.random
      scripts.enrol(real)
      table.move(random or run.script.random, 1, #real.random, 1, real.random)
      real.freed = nil
    end
  end
  local fresh, alias = scopes.of_trial(trial, false)
  Relink.cover(walk)
  walk:add(given.carried)
  walk:finish()

  local shared, makers, by_name = builtins.shared(), {}, {}
  local files = versions_of(given, fresh, walk, shared)
  table.sort(files, function(a, b) return a.run.script.rank < b.run.script.rank end)
  for _, file in ipairs(files) do -- A module's lie among those of the file that required it, and are marked later.
    by_name[file.script.name] = file
    internals.mark_tables_between(file.run.script.birth.first, file.run.script.birth.last, makers, file)
    adopt(file.run)
  end

  local relink = relink_for(given)
  relink.alias, relink.standing = alias, merge({
    files = files, by_name = by_name, originals = originals, makers = makers, classes = walk.classes,
    reached = walk.seen, script_of = function(fn) return (relink:origin(fn)) end,
    cell_of = relink.cell_of, code_of = function(...) return relink:code_of(...) end,
    warn = function(script, message) given.warn(script.path, 1, message) end,
  })
  for new, played in pairs(relink.standing) do relink.twins[played] = new end
  for _, file in ipairs(files) do
    relink.locals[file.script.name] = file.fresh.locals
    for name, own in pairs((file.played or file.fresh).tables) do scopes.put_table(file.script, name, own, shared) end
  end
  local more = { given.carried }
  for _, waiting in ipairs(trial.waiting) do table.insert(more, waiting.call) end
  return relink:run(more, given.quiet)
end

return edit
