-- Loads edited files beside the running ones, and swaps them in only if all of them load.
local calls = require("venus.calls")
local handover = require("venus.handover")
local scripts = require("venus.scripts")

-- By the path of each file whose last edit did not take: the paths that the attempt involved, as a set.
-- `true` is in the set if a module was missing, which any new file may be.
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

-- The edited scripts, then each loaded one that required any of them, however indirectly.
---@param edited string[]
---@return Script[]
local function affected_by(edited)
  local list, paths = {}, {}
  for _, path in ipairs(edited) do list[#list + 1], paths[path] = scripts.at(path), true end
  local loaded = scripts.in_order()
  repeat
    local count = #list
    for _, script in ipairs(loaded) do
      if not paths[script.path] and requires_any(script, paths) then
        list[#list + 1], paths[script.path] = script, true
      end
    end
  until #list == count
  return list
end

-- Gives the first failure that stands in the way, and whose it is. The others are added to `lesser`.
---@param drafts Script[]
---@return Failure?, Script?
local function load_all(drafts, edited, lesser)
  for index, draft in ipairs(drafts) do
    local old = draft.previous
    local failure = scripts.load_draft(draft)
    -- One that did not work before holds nothing up.
    if failure and (index <= edited or old.loaded and not old.rejection) then return failure, draft end
    lesser[#lesser + 1] = failure
  end
end

local function involved(drafts)
  local paths = {}
  for _, draft in ipairs(drafts) do
    paths[draft.path], paths[true] = true, paths[true] or next(draft.lacks) ~= nil
    for path in pairs(draft.requires) do paths[path] = true end
  end
  return paths
end

-- Gives the paths that were reloaded, or nil, the failure and whose it is.
---@param edited string[]
local function attempt(edited)
  local drafts, lesser, first_new = {}, {}, #calls.scripts + 1
  for index, script in ipairs(affected_by(edited)) do drafts[index] = scripts.draft(script) end
  local finished, failure, culprit = pcall(load_all, drafts, #edited, lesser)
  if failure then
    local tried = table.move(calls.scripts, first_new, #calls.scripts, 1, {})
    held_back[edited[1]] = involved(tried)
    scripts.discard(drafts, tried)
    if not finished then error(failure, 0) end -- Ctrl-C
    return nil, failure, culprit
  end
  local paths = {}
  for index, draft in ipairs(drafts) do paths[index], held_back[draft.path] = draft.path, nil end
  for _, each in ipairs(lesser) do calls.report(each.fault, each.label) end
  handover(drafts)
  return paths
end

-- Gives the paths of the files that were reloaded: none, if the edit did not take.
---@param path string
---@return string[]
return function(path)
  -- An edit that was refused for want of this one goes in with it.
  local edited = {}
  for other, paths in pairs(held_back) do
    if other ~= path and (paths[path] or paths[true]) then edited[#edited + 1] = other end
  end
  table.sort(edited)
  table.insert(edited, 1, path)

  local reloaded, failure, culprit = attempt(edited)
  if failure then
    calls.report(failure.fault, failure.label)
    if edited[2] and culprit.path ~= path then reloaded = attempt({ path }) end
  end
  jit.flush() -- Traces of the old code would keep it alive, and crowd out those of the new.
  return reloaded or {}
end
