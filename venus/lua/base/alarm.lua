-- The alarm: a table that guards read, and that the watchdog thread writes to behind LuaJIT's back.
-- A table's slot is several times quicker than FFI memory for code that is not compiled, and as quick for code that is.
local ffi = require("ffi")

local band = bit.band
local PROBE = 0x5eed5eed5eed + 0.5

-- A small constructor keeps its slots in the table's own allocation, so they never move.
-- Guards read the first four. The rest are for the code that `_vm/marks.py` adds, and are filled in by their owners.
local cells = { [0] = false, false, false, false, false, false, false, false, false, false }

local function locate()
  local base = tonumber(("%p"):format(cells))
  -- Compared as bytes: read as a number, a header's bits could be taken for a pointer.
  local bytes, probe = ffi.cast("const char *", base), ffi.string(ffi.new("double[1]", PROBE), 8)
  cells[0] = PROBE
  for i = 0, 8 do
    if ffi.string(bytes + 8 * i, 8) == probe then
      cells[0] = false
      return base + 8 * i
    end
  end
  error("this LuaJIT lays tables out in a way that Venus does not know")
end

local alarm = { cells = cells, address = locate(), CHECK = 4, MOD = 5, ENTER = 6, LEAVE = 7, KEEP = 8, PASS = 9 }

local turn = 0

-- The guard that scripts are given. The index changes, because the JIT would hoist a plain read out of a loop.
function alarm.check()
  turn = band(turn + 1, 3)
  if cells[turn] then cells() end
end

cells[alarm.CHECK] = alarm.check

local stuck = setmetatable({}, { __mode = "k" })

-- One that is always raised, for the guards of a halted script.
---@param respond function
function alarm.stuck(respond)
  local raised = setmetatable({ [0] = true, true, true, true }, { __call = respond, __index = cells })
  stuck[raised] = true
  return raised
end

function alarm.is_one(value)
  return rawequal(value, cells) or stuck[value] ~= nil
end

return alarm
