-- A cell stands for a variable that closures share. It is a function with that one upvalue, so it gives nothing away
-- if a forged save hands it to a script.
local ffi = require("ffi")
local internals = require("venus.code.internals")

local cast, upvalueid, upvaluejoin = ffi.cast, debug.upvalueid, debug.upvaluejoin
local Address = ffi.typeof("uintptr_t")

---@alias Cell function

local cells = {}

---@return Cell
function cells.new(value)
  return function() return value end
end

local CELL = internals.code_of(cells.new())

function cells.is_one(value)
  return type(value) == "function" and internals.code_of(value) == CELL
end

-- A number that tells a function's upvalue, or a cell, from every other that exists.
function cells.identity(fn, index)
  return (tonumber(cast(Address, upvalueid(fn, index or 1))))
end

---@return Cell
function cells.of(fn, index)
  local cell = cells.new()
  upvaluejoin(cell, 1, fn, index)
  return cell
end

function cells.get(cell)
  return (select(2, debug.getupvalue(cell, 1)))
end

function cells.set(cell, value)
  debug.setupvalue(cell, 1, value)
end

-- The cells of a suspended thread's variables, by the address of their slots.
---@return table<integer, Cell>
function cells.open_in(thread)
  local found = {}
  internals.each_open(thread, function(slot, upvalue)
    found[slot] = cells.new()
    internals.adopt_upvalue(found[slot], upvalue)
  end)
  return found
end

-- Gives a function that has one cell for each variable, so that cells can be compared and be keys.
---@return fun(fn: function, index: integer?): Cell
function cells.register()
  local known = {}
  return function(fn, index)
    local identity = cells.identity(fn, index)
    known[identity] = known[identity] or cells.of(fn, index or 1)
    return known[identity]
  end
end

-- Has every one of the functions that shares a variable share another in its place.
---@param moves table<integer, { from: Cell, to: Cell }> by the identity of `from`
function cells.move(functions, moves)
  for _, fn in ipairs(next(moves) and functions or {}) do
    for index = 1, debug.getinfo(fn, "u").nups do
      local move = moves[cells.identity(fn, index)]
      if move then upvaluejoin(fn, index, move.to, 1) end
    end
  end
end

return cells
