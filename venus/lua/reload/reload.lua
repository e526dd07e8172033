-- Loads edited files beside the running ones, and swaps them in only if all of them load.
local calls = require("venus.limits.calls")
local drafts = require("venus.reload.drafts")
local handover = require("venus.reload.handover")
local python = require("venus.base.python")
local memory = require("venus.limits.memory")
local scripts = require("venus.scripts.scripts")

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

-- Gives the first failure that stands in the way. The others are added to `lesser`.
---@param list Script[]
---@return Failure?
local function load_all(list, edited, lesser)
  for index, draft in ipairs(list) do
    local old = draft.previous
    local failure = drafts.load(draft)
    -- One that did not work before holds nothing up.
    if failure and (index <= edited or old.loaded and not old.rejection) then return failure end
    lesser[#lesser + 1] = failure
  end
end

local function involved(tried)
  local requires, lacks = {}, {}
  for _, script in ipairs(tried) do
    requires[script.path] = true
    for path in pairs(script.requires) do requires[path] = true end
    for name in pairs(script.lacks) do lacks[name] = true end
  end
  return { requires = requires, lacks = lacks }
end

-- Gives the paths that were reloaded, or nil and the failure.
---@param edited string[]
local function attempt(edited)
  local list, lesser, first_new = {}, {}, #calls.scripts + 1
  for index, script in ipairs(affected_by(edited)) do list[index] = drafts.new(script) end
  local finished, failure = memory.with_room(load_all, list, #edited, lesser)
  if failure then
    local tried = table.move(calls.scripts, first_new, #calls.scripts, 1, {})
    if not edited[2] then held_back[edited[1]] = involved(tried) end
    drafts.discard(list, tried)
    if not finished then error(failure, 0) end -- Ctrl-C
    return nil, failure
  end
  local paths = {}
  for index, draft in ipairs(list) do paths[index], held_back[draft.path] = draft.path, nil end
  for _, each in ipairs(lesser) do scripts.report(each) end
  handover.to_drafts(list)
  return paths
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

-- Gives the paths of the files that were reloaded. Files that were saved together may well need each other.
---@param saved string[]
---@return string[]
return function(saved)
  local together = with_held_back(saved)
  local reloaded = together[2] and attempt(together) or one_by_one(saved)
  jit.flush() -- Traces of the old code would keep it alive, and crowd out those of the new.
  return reloaded
end
