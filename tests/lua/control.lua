-- Error levels, varargs and yields, through each function that Venus wraps.
local inspect = require("lib.inspect")

local function show(...)
  print(inspect(...))
end

local function try(fn)
  show(pcall(fn))
end

local function same(...) return ... end

local function fail(level)
  error("failed", level)
end

for level = 0, 4 do
  local function inner()
    fail(level)
  end
  local function middle()
    show(pcall(error, "direct", level))
    show(pcall(fail, level))
    show(xpcall(fail, same, level))
    show(pcall(pcall, fail, level))
    show(pcall(inner))
    show(coroutine.resume(coroutine.create(inner)))
    show(pcall(coroutine.wrap(inner)))
    try(function()
      coroutine.wrap(inner)()
    end)
    try(function()
      same(tostring(setmetatable({}, { __tostring = function() error("text", level) end })))
    end)
    try(function()
      table.foreachi({ 1 }, function() error("each", level) end)
    end)
    try(function()
      table.sort({ 1, 2 }, function() error("order", level) end)
    end)
    try(function()
      local meta = { __lt = function() error("less", level) end }
      table.sort({ setmetatable({}, meta), setmetatable({}, meta) })
    end)
  end
  local function outer()
    middle()
  end
  same(same(function() outer() end)())
end

for _, value in ipairs({ 42, true, { code = 1 }, same, "a\nb" }) do
  show(pcall(error, value))
  try(function() error(value) end)
  try(function() assert(false, value) end)
  try(function() coroutine.wrap(error)(value, 0) end)
  try(function() table.sort({ 1, 2 }, function() error(value, 0) end) end)
  show(xpcall(error, function(...) return select("#", ...), "dropped" end, value))
end
show(xpcall(error, error))
show(xpcall(error, function() return select(2, pcall(error, "inner")) end))
-- Only its failure is compared: LuaJIT skips the handler at random when compiled code overflows the stack.
show((xpcall(function() local function f() return 1 + f() end f() end, type)))

-- An argument error uses the name that the caller used, and the line of the call.
local push, list = table.insert, setmetatable({}, { __index = table })
try(function()
  push(nil, 1)
end)
try(function()
  list:insert("x", 1)
end)
try(function()
  list:concat({})
end)
try(function()
  table.sort({ 1, 2, 3, 4, 5 }, function() return true end)
end)
show(pcall(table.sort, { 1, 2, 3, 4, 5 }, function() return true end))
show(pcall(table.insert))
show(pcall(math.random, "x"))
try(function() table.sort({ {}, {} }) end)
try(function() table.sort({ 1, "a", true }) end)
try(function() table.sort({ {}, {} }, math.max) end)
try(function() table.foreach({ a = 1 }, math.floor) end)

show(pcall(same, nil, nil))
show(xpcall(same, same, nil, 1, nil))
show(pcall(setmetatable({}, { __call = same }), nil))
show(coroutine.wrap(same)(nil, nil))
show(select("#", table.remove({})), select("#", table.insert({}, 1)), select("#", table.sort({ 1 }, same)))
show(tostring(setmetatable({}, { __tostring = function() return 1, 2 end })))
show(getmetatable(setmetatable({}, { __metatable = "mine" })))
print(setmetatable({}, { __tostring = function() return 1.5 end }), nil, -0.0, 1e100)

local thread
thread = coroutine.create(function(...)
  show(coroutine.running() == thread, coroutine.status(thread), coroutine.isyieldable(), coroutine.resume(thread))
  show(coroutine.wrap(function() return coroutine.status(thread), coroutine.resume(thread) end)())
  show(pcall(coroutine.yield, ...))
  show(xpcall(function() error(coroutine.yield(nil)) end, same))
  show(pcall(pcall, function() return coroutine.yield() end))
  show(table.foreachi({ "a" }, coroutine.yield))
  show(tostring(setmetatable({}, { __tostring = function() return (coroutine.yield("text")) end })))
  try(function() table.sort({ 1, 2 }, function() show(coroutine.isyieldable()) coroutine.yield() end) end)
  try(function() table.sort({ 1, 2 }, coroutine.yield) end)
  try(function() print(setmetatable({}, { __tostring = function() coroutine.yield() end })) end)
  show(xpcall(error, function() return coroutine.isyieldable() end))
  return coroutine.yield("still able"), nil
end)
for turn = 1, 8 do show(coroutine.status(thread), coroutine.resume(thread, "turn " .. turn, nil)) end

local once = coroutine.wrap(same)
once()
show(pcall(once))
try(function()
  once()
end)
for a, b in coroutine.wrap(function() table.foreachi({ "a", "b" }, coroutine.yield) end) do show(a, b) end
