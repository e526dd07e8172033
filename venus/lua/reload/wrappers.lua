-- Tells the functions of mods that are gone which they had wrapped or replaced, so that a call can go on to that.
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local key_order = require("venus.base.key_order")

local LONGEST_CHAIN = 64

local wrappers = {}

---@param merge Merge
local function note(merge, fn, cell)
  local ghost = closures.ghosts[fn]
  if ghost and ghost.number and not merge.by_name[ghost.script] then ghost.cells[closures.BENEATH] = cell end
end

-- Whether upvalues lead from `fn` to what play has of `base`. Each function on the way has wrapped the next.
local function leads_to(merge, fn, base, seen, depth)
  if merge.played:is_same(base, fn) then return true end
  if seen[fn] or depth > LONGEST_CHAIN then return false end
  seen[fn] = true
  for _, cell in key_order.entries(closures.cells(fn, merge.cell_of)) do
    if type(cells.get(cell)) == "function" and leads_to(merge, cells.get(cell), base, seen, depth + 1) then
      note(merge, fn, cell)
      return true
    end
  end
  return false
end

-- For one place in the files' tables and variables, with what it held at first, holds now, and would hold afresh.
---@param merge Merge
function wrappers.trace(merge, base, played, fresh)
  if type(played) ~= "function" or not next(closures.ghosts) then return end
  if type(base) == "function" and leads_to(merge, played, base, {}, 0) then return end
  if type(fresh) == "function" then note(merge, played, cells.new(fresh)) end
end

return wrappers
