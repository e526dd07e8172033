-- Gathers the writes that Python has to make, so that they take one call. `requests.py` is the other side.
local ffi = require("ffi")
local python = require("venus.base.python")

local Cells, WIDTH, LEAST = ffi.typeof("double[?]"), 6, 64

local batch = {}

local held = { cells = Cells(WIDTH * LEAST), room = LEAST, count = 0 }

-- Makes room for that many writes, and drops any that an error has left behind.
function batch.begin(count)
  if count > held.room then held.cells, held.room = Cells(WIDTH * 2 * count), 2 * count end
  held.count = 0
end

function batch.add(number, row, a, b, c, d)
  local cells, at = held.cells, held.count * WIDTH
  cells[at], cells[at + 1], cells[at + 2], cells[at + 3], cells[at + 4], cells[at + 5] = number, row, a, b, c, d
  held.count = held.count + 1
end

function batch.flush(...)
  if held.count > 0 then python.ask("tweens.write", ffi.string(held.cells, 8 * WIDTH * held.count)) end
  held.count = 0
end

-- For when no tween is left.
function batch.shrink()
  if held.room > LEAST then held.cells, held.room = Cells(WIDTH * LEAST), LEAST end
end

return batch
