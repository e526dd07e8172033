-- Gives each table and function that a chunk has made a number, for the way that led to it when the chunk ended.
-- Running the chunk again gives the same numbers, so they tell which is which wherever play has since moved them.
local alarm = require("venus.base.alarm")
local script_file = require("venus.base.blame").script_file

local byte, next, type = string.byte, next, type -- LuaJIT's own, which never poll.
-- A prime, and a factor small enough for the product to be exact.
local MODULUS, FACTOR = 2 ^ 35 - 31, 131071
local LONGEST_KEY, METATABLE = 64, -1
-- For one chunk. What lies past these is found by its way alone, which spares a large catalogue the memory.
local MOST = 10000

local birthmarks = {
  ---@type table<table|function, number>
  of = setmetatable({}, { __mode = "k" }),
}

local marks = birthmarks.of

local function below(mark, key)
  if type(key) == "number" then return (mark * FACTOR + key % MODULUS) % MODULUS end
  for i = 1, math.min(#key, LONGEST_KEY) do mark = (mark * FACTOR + byte(key, i)) % MODULUS end
  return mark * FACTOR % MODULUS
end

local function open(value, meet)
  if type(value) == "table" then
    for key, held in next, value do
      if (type(key) == "string" or type(key) == "number" and key % 1 == 0) and not meet(held, key) then return end
    end
    meet(debug.getmetatable(value), METATABLE)
    return
  end
  for index = 1, debug.getinfo(value, "u").nups do
    local name, held = debug.getupvalue(value, index)
    meet(held, name)
  end
end

-- Level by level, and the least number wins, so that the order of a table's keys makes no difference.
---@param script Script one whose chunk has just ended
function birthmarks.give(script)
  local level, room, engines, from = {}, MOST, {}, below(1, script.name)
  for _, value in next, script.engine do engines[value] = value ~= script.env end
  local function meet(value, key)
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" or marks[value] or engines[value] or alarm.is_one(value) then
      return true
    end
    if kind == "function" and not level[value] and not script_file(debug.getinfo(value, "S")) then return true end
    room, level[value] = room - (level[value] and 0 or 1), math.min(level[value] or MODULUS, below(from, key))
    return room >= 0
  end
  meet(script.value, 1)
  meet(script.env, 2)
  while next(level) and room >= 0 do
    local last = level
    level = {}
    for value, mark in next, last do marks[value] = mark end
    for value, mark in next, last do
      from = mark
      if room >= 0 then open(value, meet) end
    end
  end
end

return birthmarks
