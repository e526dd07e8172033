-- Names each visit of a statement, and each error, so that a replay can find it again.
local ffi = require("ffi")
local watch = require("venus.tools.debugger.watch")

-- The `count`th visit to a script in a turn, or the `offset`th of all visits after that.
-- `_tools/debug/tape.py` has the same fields.
---@class Position
---@field turn integer
---@field file string? nil if it cannot be found again
---@field count integer
---@field offset integer
---@field serial integer orders them

local positions = { ERRORS = "!" }

-- Python's: a number that changes as each turn begins and is 0 between them, and the turn's own.
local cells = nil

-- What is known of the running turn. It is plain data, since it moves on to the game that a loaded save brings.
-- `late` has the scripts that have been watched for only a part of it.
local turn = { epoch = 0, counts = {}, late = {}, marks = {}, serial = 0 }

-- The scripts of a loaded save are being installed. They are the ones that were watched, so none is late.
local is_moving = false

-- `carried` is what `positions.carried` gave in the game that a loaded save has replaced.
function positions.connect(address, carried)
  cells, turn, is_moving = ffi.cast("int32_t *", address), carried or turn, carried ~= nil
end

function positions.carried()
  return turn
end

-- Gives whether a turn is running. Most turns ask nothing of Lua, so it catches up with them here.
local function refresh()
  if cells[0] ~= turn.epoch then
    turn.epoch, turn.counts, turn.late, turn.anchor, turn.is_whole = cells[0], {}, {}, nil, watch.is_total
    is_moving = false
  end
  return turn.epoch ~= 0
end

positions.refresh = refresh

function watch.on_begin(script, is_new)
  if refresh() and not is_new and not is_moving then turn.late[script.path] = true end
end

-- For the turn that is about to begin. Each is a Position with a `number`.
function positions.set_marks(marks)
  turn.marks = marks
end

-- All visits are counted from here on.
---@param position Position?
function positions.anchor_at(position)
  turn.anchor = turn.anchor or position and position.file and position or nil
end

-- Whether every visit of the turn so far has been seen.
function positions.is_whole()
  return turn.is_whole
end

-- Gives the position of a visit that is being made, and the numbers of any marks that are there.
---@return Position, integer[]?
function positions.next(file)
  local count, anchor, reached = (turn.counts[file] or 0) + 1, turn.anchor, nil
  turn.counts[file], turn.serial, is_moving = count, turn.serial + 1, false
  local position = { turn = cells[1], file = file, count = count, offset = 0, serial = turn.serial }
  if turn.late[file] then
    position.file, position.count = anchor and anchor.file, anchor and anchor.count
    position.offset = anchor and turn.serial - anchor.serial
  end
  for _, mark in ipairs(turn.marks) do
    if mark.file == file and mark.count == count then mark.serial = turn.serial + mark.offset end
    if mark.serial == turn.serial then
      reached = reached or {}
      reached[#reached + 1] = mark.number
    end
  end
  return position, reached
end

jit.off(true, true)

return positions
