-- LuaJIT's math library, with what scripts written for Lua 5.3 expect. Each sandbox adds its own `random`.
local blame = require("venus.base.blame")

---@class math
local library = {}

for name, value in pairs(math) do library[name] = value end
library.random, library.randomseed = nil, nil

local function is_integer(value)
  return type(value) == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53
end

---LuaJIT has one type of number; a whole one within 2^53 is exact, and counts as an integer.
---@param value any
---@return "integer"|"float"|nil
function library.type(...)
  if select("#", ...) == 0 then blame.raise_plain("bad argument #1 to 'type' (value expected)") end
  local value = ...
  return is_integer(value) and "integer" or type(value) == "number" and "float" or nil
end

---The value if it is a whole number within 2^53, or else nil.
---@param value any
---@return integer?
function library.tointeger(value)
  return is_integer(value) and value or nil
end

return library
