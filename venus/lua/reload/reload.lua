-- Loads edited files beside the running ones, and takes them in only if all of them load.
local calls = require("venus.limits.calls")
local carried = require("venus.reload.carried")
local compile = require("venus.scripts.compile")
local edit = require("venus.reload.edit")
local handover = require("venus.reload.handover")
local hooks = require("venus.base.hooks")
local installer = require("venus.behaviors.installer")
local lifecycle = require("venus.behaviors.lifecycle")
local memory = require("venus.limits.memory")
local outline = require("venus.code.outline")
local python = require("venus.base.python")
local scopes = require("venus.reload.scopes")
local scripts = require("venus.scripts.scripts")
local spares = require("venus.code.spares")
local Trial = require("venus.reload.trial")

-- By the path of each file whose last edit did not take: the files that the attempt involved, or looked for in vain.
---@type table<string, { requires: table<string, true>, lacks: table<string, true> }>
local held_back = {}

local function requires_any(script, paths)
  for path in pairs(script.requires) do
    if paths[path] then return true end
  end
  for name in pairs(script.lacks) do
    local found = scripts.find(name)
    if found and paths[found.path] then return true end
  end
  return false
end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do set[item] = true end
  return set
end

-- The edited scripts, then each loaded one that required any of them, however indirectly, and still has a file.
---@param edited string[]
---@return Script[]
local function affected_by(edited)
  local list, paths, loaded = {}, set_of(edited), scripts.in_order()
  for index, path in ipairs(edited) do list[index] = scripts.at(path) end
  repeat
    local count = #list
    for _, script in ipairs(loaded) do
      if not paths[script.path] and requires_any(script, paths) and python.ask("has_script", script.path) then
        list[#list + 1], paths[script.path] = script, true
      end
    end
  until #list == count
  return list
end

-- Those that require one of the paths or are required by one, however indirectly, in the order they first loaded.
-- Any of them may fill another's tables, so they all run again.
local function circle_of(paths)
  local loaded, neighbours, queue, circle = scripts.in_order(), {}, {}, {}
  for _, script in ipairs(loaded) do
    for path in pairs(script.requires) do
      neighbours[path], neighbours[script.path] = { script.path, neighbours[path] }, { path, neighbours[script.path] }
    end
  end
  for path in pairs(paths) do queue[#queue + 1] = path end
  for _, path in ipairs(queue) do
    local link = neighbours[path]
    while link do
      if not paths[link[1]] then queue[#queue + 1], paths[link[1]] = link[1], true end
      link = link[2]
    end
  end
  for _, script in ipairs(loaded) do
    if paths[script.path] then circle[#circle + 1] = script end
  end
  return circle
end

-- A file fails if one that it requires does, so this looks from the last that began to load.
---@param trial Trial
local function cause_in(trial)
  local begun = {}
  for _, run in ipairs(trial.runs) do
    if run.revives and run.script.failure and not run.script.code then return run.script.failure end
    begun[#begun + 1] = run.revives and run.script.rank and run or nil
  end
  table.sort(begun, function(a, b) return a.script.rank > b.script.rank end)
  for _, run in ipairs(begun) do
    local failure = Trial.objection(run)
    if failure then return failure end
  end
end

-- Gives the trial, and the first failure that stands in the way. The others are added to `lesser`.
---@param affected table<Script, boolean> true for those that were saved
local function try(circle, affected, bases, lesser, is_repeat)
  local trial, refusal = Trial.new(true), nil
  for _, real in ipairs(circle) do
    if real.loaded or affected[real] ~= nil then
      local run = trial:add(real)
      run.old_actions = bases[real.name] and bases[real.name].actions
      if affected[real] ~= nil then
        local code, fault = compile.guarded(run.script, real.code)
        run.script.code, run.script.failure = code, fault and { label = "Load error", fault = fault }
        run.edited = affected[real] or not real.loaded or code ~= real.code
        run.loud, run.revives = not is_repeat, true
      end
    end
  end
  trial:run(function(run)
    local real, failure = run.real, Trial.objection(run)
    -- One that did not work before holds nothing up, nor does one that could not have been run again anyway.
    if failure and (affected[real] or real.loaded and not real.rejection and (run.edited or bases[real.name])) then
      refusal = cause_in(trial) or failure
    elseif failure and run.edited then
      lesser[#lesser + 1] = failure
    end
    return refusal ~= nil
  end)
  return trial, refusal
end

local function involved(trial)
  local requires, lacks = {}, {}
  for _, run in ipairs(trial.runs) do
    requires[run.real.path] = run.edited or run.revives or nil
    for path in pairs(run.revives and run.script.requires or {}) do requires[path] = true end
    for name in pairs(run.script.lacks) do lacks[name] = true end
  end
  return { requires = requires, lacks = lacks }
end

local function warn(path, line, message)
  python.ask("warn", path, line, message)
end

---@param trial Trial
local function take_in(trial, bases)
  local formers = {}
  for _, run in ipairs(trial.runs) do
    local real = run.real
    formers[real] = {
      version = real.version, param_named = real.param_named, freed = real.freed, revives = run.revives,
      restarts = run.revives,
    }
    if run.script.failure and run.edited and not real.loaded then
      real.failure, real.rejection = run.script.failure, run.script.rejection
    end
  end
  assert(edit.apply({ trial = trial, bases = bases, warn = warn }), "a frame does not fit its own function")
  handover.rebind(formers, true)
  memory.for_scripts(function()
    handover.act(trial)
    hooks.retry()
    installer.retry_attaches()
    handover.resume(formers, lifecycle.invoke)
  end)
end

-- Gives the paths that were reloaded, or nil and the failure.
---@param edited string[]
local function attempt(edited)
  local affected, paths, reloaded = {}, {}, {}
  for index, script in ipairs(affected_by(edited)) do
    affected[script], paths[script.path], reloaded[index] = index <= #edited, true, script.path
    local failure = not script.id and compile.check(script) -- Its chunk is not due until it is used.
    if failure then return nil, failure end
  end
  for _, script in ipairs(calls.scripts) do
    if script.code then outline.of(script.code) end
  end
  local trial, bases, refusal, lesser
  repeat -- Again, if the new code requires a file from outside the circle.
    local circle, is_whole = circle_of(paths), true
    bases, lesser = scopes.before_play(circle), {}
    trial, refusal = try(circle, affected, bases, lesser, trial ~= nil)
    for _, run in ipairs(trial.runs) do
      if run.real.loaded and not paths[run.real.path] then paths[run.real.path], is_whole = true, false end
    end
    if refusal or not is_whole then trial:discard() end
  until is_whole
  if refusal then
    if not edited[2] then held_back[edited[1]] = involved(trial) end
    return nil, refusal
  end
  for _, path in ipairs(reloaded) do held_back[path] = nil end
  for _, each in ipairs(lesser) do scripts.report(each) end
  spares.forget()
  take_in(trial, bases)
  return reloaded
end

-- An edit that was refused for want of one of these goes in with them.
local function with_held_back(saved)
  local paths, more = set_of(saved), {}
  for path, needs in pairs(held_back) do
    if not python.ask("has_script", path) then
      held_back[path] = nil
    elseif not paths[path] and requires_any(needs, paths) then
      more[#more + 1] = path
    end
  end
  table.sort(more)
  return table.move(more, 1, #more, #saved + 1, table.move(saved, 1, #saved, 1, {}))
end

local function one_by_one(saved)
  local reloaded = {}
  for _, path in ipairs(saved) do
    local paths, failure = attempt({ path })
    scripts.report(failure)
    table.move(paths or {}, 1, paths and #paths or 0, #reloaded + 1, reloaded)
  end
  return reloaded
end

local reload = {}

-- The paths of the scripts for which a restored save has left data. Only a restore puts that back.
local function carried_paths()
  local paths = {}
  for _, each in ipairs(carried.scripts) do
    local script = scripts.find(each.name)
    if script then paths[script.path] = true end
  end
  return paths
end

-- Gives the paths of the files that were reloaded. Files that were saved together may well need each other.
---@param saved string[]
---@return string[]
function reload.take(saved)
  local is_carried, others = carried_paths(), {}
  for _, path in ipairs(saved) do
    if is_carried[path] then scripts.report(compile.check(scripts.at(path))) else others[#others + 1] = path end
  end
  local together = with_held_back(others)
  return together[2] and attempt(together) or one_by_one(others)
end

-- Gives the paths of the carried scripts that compile, and that of a running script which a restore would cost.
---@return { ready: string[], obstacle: string? }
function reload.comebacks()
  local is_carried, ready = carried_paths(), {}
  for path in pairs(is_carried) do ready[#ready + 1] = not compile.check(scripts.at(path)) and path or nil end
  table.sort(ready)
  for _, script in ipairs(ready[1] and scripts.in_order() or {}) do
    local needs = held_back[script.path]
    if script.loaded and (needs and not requires_any(needs, is_carried) or compile.check(script)) then
      return { ready = ready, obstacle = script.path }
    end
  end
  return { ready = ready }
end

return reload
