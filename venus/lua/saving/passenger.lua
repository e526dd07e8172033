-- A tool's own values, such as a running test, which go on from where they are now whichever save is loaded.
-- What they share with the game is found again by its mark: a number that it keeps from save to save.
local cells = require("venus.code.cells")

local passenger = {
  ---@type table? the tool sets it, and reads it again after a restore
  state = nil,
}

local marks, kept, count = {}, nil, 0

local function identity_of(value)
  return cells.is_one(value) and cells.identity(value) or value
end

-- Call it once the game is written. Gives what the appendix is to have.
---@param writer Writer
function passenger.write(writer)
  local in_game, list, known = writer.count, {}, {}
  writer.with_ids = true
  local state = writer:add(passenger.state)
  writer:finish()
  for id = 1, writer.count do
    local identity = identity_of(writer.queue[id] or {})
    if not marks[identity] then count = count + 1 end
    list[id] = marks[identity] or count
    known[identity] = list[id]
  end
  marks, kept = known, writer.queue -- A cell that had gone could leave its identity to another.
  return { marks = list, count = count, state = state, in_game = in_game }
end

-- Takes its state from a save that was made just now. Gives the function to call once the threads are built.
---@param reader Reader of the save that is being loaded, with `own` from its appendix
---@param carrier Reader of the other, with `given`
function passenger.read(reader, own, carrier, given)
  local by_mark = {}
  for id, mark in ipairs(own and own.marks or {}) do
    -- A handle that only the tool holds is the game's too, and is good again if its object is back.
    by_mark[mark] = id <= own.in_game and reader.values[id] or reader:kind(id) == "H" and reader:value(id) or nil
  end
  for id, mark in ipairs(given.marks) do carrier.values[id] = by_mark[mark] end
  passenger.state, count = carrier:table(given.state), given.count
  return function()
    for id, mark in ipairs(given.marks) do by_mark[mark] = carrier.values[id] or nil end
    marks, kept = {}, by_mark
    for mark, value in pairs(kept) do marks[identity_of(value)] = mark end
  end
end

return passenger
