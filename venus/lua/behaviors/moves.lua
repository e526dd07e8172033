-- Which instances are due an OnTransformChanged. `since` is a stamp.
local store = require("venus.base.store")

local moves = {}

local NO_RUNS = {}

local function moved(slot, since, ...)
  if slot == 0 then return false end
  if store.stamp[slot] >= since then return true end
  return moved(store.parent[slot], since)
end

-- A 3D object moves with its ancestors.
---@param runs Run[]
---@return Run[]
function moves.in_scene(runs, since)
  for _, run in ipairs(runs) do
    local due, selves, members = run.due or {}, run.selves, run.instances
    for i = 1, run.ready do due[i] = selves[i] and moved(members[i].slot, since) end
    run.due = due
  end
  return runs
end

-- A UI object may stay put while its parent changes, so the layout stamps each that moved, and row 0 if any did.
---@param runs Run[]
---@return Run[]
function moves.in_ui(runs, since)
  local stamp = store.stamp
  if stamp[0] < since then return NO_RUNS end
  for _, run in ipairs(runs) do
    local due, selves, members = run.due or {}, run.selves, run.instances
    for i = 1, run.ready do due[i] = selves[i] and stamp[members[i].slot] >= since end
    run.due = due
  end
  return runs
end

return moves
