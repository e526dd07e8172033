-- LuaJIT's table library, with what scripts written for Lua 5.3 expect.
local interrupt = require("venus.stdlib.interrupt")
local shift = require("venus.stdlib.table_shift")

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

for _, name in ipairs({ "foreach", "foreachi" }) do
  local builtin = table[name]
  library[name] = function(...)
    local t, fn = ...
    if type(fn) ~= "function" then return builtin(...) end
    return builtin(t, interrupt.guarded(fn))
  end
end

---Its arguments as a list, with their number in `n`.
---@param ... any
---@return table
function library.pack(...)
  return { n = select("#", ...), ... }
end

return library
