-- A new version of a script, on trial beside the one that runs, until it is adopted or discarded.
local calls = require("venus.limits.calls")
local compile = require("venus.scripts.compile")
local schedule = require("venus.behaviors.schedule")
local scripts = require("venus.scripts.scripts")
local types = require("venus.base.types")

local drafts = {}

-- `require` finds it from now on.
---@return Script
function drafts.new(old)
  local draft = scripts.new(old.path)
  draft.previous, draft.rank, draft.module = old, old.rank, old.module
  scripts.put(old.path, draft)
  return draft
end

-- Loads a draft as its last version was used, and gives the reason if it cannot take that one's place.
---@return Failure?
function drafts.load(draft)
  local old = draft.previous
  if not (old.id or draft.id) then return compile.check(draft) end -- Its chunk is not due until it is used.
  scripts.run(draft)
  if (old.callbacks or old.rejection) and not draft.callbacks then
    local failure = scripts.admit(draft)
    -- It may be a module that someone tried to attach.
    if failure and (old.callbacks or not old.module) then return failure end
  end
  if draft.loaded and draft.value == nil and old.value ~= nil then
    local message = "returned nothing, where it returned " .. types.describe(old.value) .. " before"
    return (scripts.ending_failure(draft, message))
  end
  return draft.failure
end

-- Makes a draft the version that runs. Gives the one before.
---@return Script
function drafts.adopt(draft)
  local old = draft.previous
  draft.previous, draft.former = nil, old.former
  if old.env then draft.former[old.env] = true end
  calls.retire(old)
  -- Its file may have been only a module until a chunk attached it, during the trial.
  if next(old.groups) and not draft.callbacks and scripts.admit(draft) then draft.callbacks = {} end
  for _, group in pairs(old.groups) do schedule.rebind(group, draft) end
  old.groups = {}
  return old
end

-- Puts the running versions back. `tried` are all that began to load since the first draft.
---@param list Script[]
---@param tried Script[]
function drafts.discard(list, tried)
  for _, script in ipairs(tried) do
    -- A new module may have kept a draft's value, so it goes too.
    if not next(script.groups) then
      scripts.put(script.path, nil)
      calls.retire(script)
    end
  end
  for _, draft in ipairs(list) do
    scripts.put(draft.path, next(draft.groups) and draft or draft.previous)
    draft.previous = nil
  end
end

return drafts
