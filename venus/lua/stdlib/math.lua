-- LuaJIT's math library, with what scripts written for Lua 5.3 or Luau expect.
-- Each sandbox adds its own `random`.
local blame = require("venus.base.blame")
local coerce = require("venus.stdlib.coerce")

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

local abs, floor, max, min = math.abs, math.floor, math.max, math.min

local function number(position, name, value)
  local found = coerce.number(value)
  if not found then
    blame.raise_plain(("bad argument #%d to '%s' (number expected, got %s)"):format(position, name, type(value)))
  end
  return found
end

---The value, kept within two limits.
---@param value number
---@param low number
---@param high number
---@return number
function library.clamp(value, low, high)
  value, low, high = number(1, "clamp", value), number(2, "clamp", low), number(3, "clamp", high)
  if low > high then blame.raise_plain("bad argument #3 to 'clamp' (it is less than argument #2)") end
  return (min(max(value, low), high))
end

---The number `t` of the way from `a` to `b`. `t` is not clamped.
---@param a number
---@param b number
---@param t number
---@return number
function library.lerp(a, b, t)
  a, b, t = number(1, "lerp", a), number(2, "lerp", b), number(3, "lerp", t)
  return t == 1 and b or a + (b - a) * t
end

---1, -1 or 0.
---@param value number
---@return integer
function library.sign(value)
  value = number(1, "sign", value)
  return value > 0 and 1 or value < 0 and -1 or 0
end

---The nearest whole number. A half goes away from zero.
---@param value number
---@return integer
function library.round(value)
  value = number(1, "round", value)
  -- Adding a half would round the number just below a half up.
  local whole = floor(abs(value) + 0.49999999999999994)
  return value < 0 and 0 - whole or whole
end

return library
