-- LuaJIT's table library, with what scripts written for Lua 5.3 expect.
local clear_table, new_table = require("table.clear"), require("table.new")
local base = require("venus.stdlib.base")
local blame = require("venus.base.blame")
local interrupt = require("venus.stdlib.interrupt")
local levels = require("venus.stdlib.levels")
local savable = require("venus.base.savable")
local shift = require("venus.stdlib.table_shift")

local min = math.min
-- A size is only a hint, and must not take the memory limit's worth in one step.
local MOST_ROOM = 2 ^ 16

---@class table
local library = {
  concat = require("venus.stdlib.table_concat"),
  getn = table.getn,
  insert = shift.insert,
  maxn = table.maxn,
  move = shift.move,
  remove = shift.remove,
  sort = require("venus.stdlib.table_sort"),
  ---The same as `unpack`.
  ---@type fun(list: table, i: integer?, j: integer?): ...
  unpack = unpack,
}

-- `callback` is `fn`, but for a call that a save has under way. `keys` is a count for a list.
local function each(callback, t, fn, keys, at)
  while at <= (type(keys) == "number" and keys or #keys) do
    local key = at
    if type(keys) ~= "number" then key = keys[at] end
    if callback ~= fn or type(keys) == "number" or type(rawget(t, key)) ~= "nil" then
      local result = callback(key, rawget(t, key))
      if type(result) ~= "nil" then return result end
    end
    interrupt.check()
    callback, at = fn, at + 1
  end
end

savable.frame("foreach", each, 4)
levels.hide(each)

function library.foreach(...)
  local t, fn = ...
  if type(t) ~= "table" or type(fn) ~= "function" then return table.foreach(...) end
  local keys = {}
  for key in base.pairs(t) do keys[#keys + 1] = key end
  return each(fn, t, fn, keys, 1)
end

function library.foreachi(...)
  local t, fn = ...
  if type(t) ~= "table" or type(fn) ~= "function" then return table.foreachi(...) end
  return each(fn, t, fn, #t, 1)
end

local function room(position, size)
  if type(size) ~= "number" then
    blame.raise_plain(("bad argument #%d to 'new' (number expected, got %s)"):format(position, base.type(size)))
  end
  return size > 0 and min(size, MOST_ROOM) or 0
end

---An empty table with room for so many items and other keys.
---@param items integer
---@param keys integer
---@return table
function library.new(items, keys)
  return (new_table(room(1, items), room(2, keys)))
end

---Empties a table, and keeps its room.
---@param t table
function library.clear(t)
  if type(t) ~= "table" then
    blame.raise_plain(("bad argument #1 to 'clear' (table expected, got %s)"):format(base.type(t)))
  end
  clear_table(t)
end

---Its arguments as a list, with their number in `n`.
---@param ... any
---@return table
function library.pack(...)
  return { n = select("#", ...), ... }
end

return library
