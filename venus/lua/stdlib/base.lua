-- The global functions of the sandbox.
local blame = require("venus.blame")
local calls = require("venus.calls")
local host = require("venus.host")
local messages = require("venus.messages")
local stack = require("venus.stack")
local types = require("venus.types")

local pcall, select, type, xpcall = pcall, select, type, xpcall

local base = { _VERSION = _VERSION }

for name in ("assert error ipairs next pairs rawequal rawget rawset select setmetatable tonumber tostring unpack")
  :gmatch("%S+") do
  base[name] = _G[name]
end

function base.type(...)
  local kind = type((...))
  if kind == "cdata" then return "userdata" end
  if kind == "nil" and select("#", ...) == 0 then blame.raise_plain("bad argument #1 to 'type' (value expected)") end
  return kind
end

function base.getmetatable(value)
  if type(value) == "cdata" then return false end
  local meta = getmetatable(value)
  return meta
end

function base.rawlen(value)
  if type(value) ~= "table" and type(value) ~= "string" then
    blame.raise_plain(("bad argument #1 to 'rawlen' (table or string expected, got %s)"):format(types.describe(value)))
  end
  return #value
end

-- `levels` is how far above the coroutine's floor the call began; the floor itself may move with a yield.
local function outcome(levels, ok, ...)
  if ok then return ok, ... end
  stack.nesting = stack.floor + levels
  calls.caught((...))
  return ok, messages.tidy((...))
end

function base.pcall(...)
  if select("#", ...) == 0 then blame.raise_plain("bad argument #1 to 'pcall' (value expected)") end
  return outcome(stack.nesting - stack.floor, pcall(...))
end

-- Kept, because making a closure would stop the caller from being compiled.
local tidy_handlers = setmetatable({}, { __mode = "kv" })

local function tidying(handler)
  local function tidy(value) return handler((messages.tidy(value))) end
  tidy_handlers[handler] = tidy
  return tidy
end

function base.xpcall(fn, handler, ...)
  if type(handler) ~= "function" then
    blame.raise_plain(("bad argument #2 to 'xpcall' (function expected, got %s)"):format(base.type(handler)))
  end
  return outcome(stack.nesting - stack.floor, xpcall(fn, tidy_handlers[handler] or tidying(handler), ...))
end

-- Whole numbers are shown in full as far as they are exact; `tostring` keeps only 14 digits.
local function show(value)
  if type(value) == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53 and value ~= 0 then
    return ("%.0f"):format(value)
  end
  local text = tostring(value)
  if type(text) ~= "string" and type(text) ~= "number" then
    blame.raise_plain("'__tostring' must return a string to 'print'")
  end
  return text
end

function base.print(...)
  local parts = { ... }
  for i = 1, select("#", ...) do parts[i] = show(parts[i]) end
  calls.checkpoint()
  host.ask("print", table.concat(parts, "\t"))
end

return base
