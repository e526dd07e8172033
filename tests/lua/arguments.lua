-- Calls each function of the library with every combination of some ordinary and odd arguments.
local inspect = require("lib.inspect")

local function second(_, b) return b end

local LIST = {}
local VALUES = { n = 10, nil, false, 0, 2, -1, 1.5, "3", "x", second, LIST }

local function call(fn, ...)
  local function pass(...) return ... end
  return pass(fn(...))
end

local function combine(name, fn, more, ...)
  local list, arguments, count = { 3, 1, 2 }, { ... }, select("#", ...)
  for i = 1, count do
    if arguments[i] == LIST then arguments[i] = list end
  end
  local results = inspect(pcall(call, fn, unpack(arguments, 1, count)))
  print(name, inspect(...), (results:gsub("0x%x+", "address")), inspect(list))
  for i = 1, more > 0 and VALUES.n or 0 do
    arguments = { ... }
    arguments[count + 1] = VALUES[i]
    combine(name, fn, more - 1, unpack(arguments, 1, count + 1))
  end
end

local function each(library, names, ...)
  for name in names:gmatch("%S+") do combine(name, library[name], ...) end
end

each(_G, "assert error ipairs next pairs pcall rawequal rawget select setmetatable tonumber", 2)
each(_G, "tostring type xpcall", 2)
each(_G, "rawset unpack", 2, LIST)
each(table, "concat foreach foreachi getn insert maxn move remove sort", 2)
each(table, "concat insert", 2, LIST, 2)
each(table, "concat", 2, LIST, nil)
each(table, "move", 2, LIST, 2)
each(table, "move", 2, LIST, 1, 2)
each(math, "abs acos asin atan cos cosh deg exp frexp log10 modf rad randomseed sin sinh sqrt tan tanh", 1)
-- With no argument, LuaJIT's own read whatever was left on the stack.
for i = 1, VALUES.n do each(math, "ceil floor", 0, VALUES[i]) end
each(math, "atan2 fmod ldexp log max min pow", 2)
each(bit, "bnot bswap tobit", 1)
each(bit, "arshift band bor bxor lshift rol ror rshift tohex", 1, 0x12345678)
each(coroutine, "create isyieldable resume running status wrap", 1)

-- The metatable of strings and the random numbers differ by design.
combine("getmetatable", function(...) return type((...)) == "string" or getmetatable(...) end, 1)
combine("random", function(...) return type((math.random(...))) end, 2)
