-- A file that first loaded in the middle of play may have read what play had put into a module, as in
-- `require("state").player.hp`. To run it again, the module's stand-in is lent copies of that.
local birthmarks = require("venus.base.birthmarks").of
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local SCALARS = require("venus.base.key_order").SCALARS

local next, type = next, type

-- Through a queue, since played data may be of any depth.
local function copier(originals)
  local copies = {}
  return function(root)
    local queue = {}
    local function copy(value)
      if type(value) ~= "table" then return value end
      if not copies[value] then
        copies[value], queue[#queue + 1] = {}, value
        originals[copies[value]] = value
      end
      return copies[value]
    end
    root = copy(root)
    for _, t in ipairs(queue) do
      for key, value in next, t do copies[t][key] = copy(value) end
      debug.setmetatable(copies[t], debug.getmetatable(t))
    end
    return root
  end
end

-- Fills the places that are empty in the stand-ins. Gives the function that empties them again, if there were any.
---@param runs Rerun[] of the modules
---@param originals table<table, table> gets what each copy stands for
return function(runs, originals)
  local queue, seen, undo, copy, cell_of = {}, {}, {}, copier(originals), cells.register()
  local function meet(own, played, put)
    local kind = type(own)
    if not own and played and not birthmarks[played] then
      put(copy(played))
      undo[#undo + 1] = function() put(own) end
    elseif (kind == "table" or kind == "function") and kind == type(played) and not seen[own] and own ~= played then
      queue[#queue + 1], seen[own] = { own, played }, true
    end
  end
  for _, run in ipairs(runs) do meet(run.script.value or true, run.real.value) end
  for _, pair in ipairs(queue) do
    local own, played = pair[1], pair[2]
    if type(own) == "table" then
      for key, value in next, played do
        if SCALARS[type(key)] then meet(rawget(own, key), value, function(lent) rawset(own, key, lent) end) end
      end
    else
      local others = closures.cells(played, cell_of)
      for name, cell in pairs(closures.cells(own, cell_of)) do
        meet(cells.get(cell), others[name] and cells.get(others[name]), function(lent) cells.set(cell, lent) end)
      end
    end
  end
  return undo[1] and function()
    for _, each in ipairs(undo) do each() end
  end
end
