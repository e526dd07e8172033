-- The global functions of the sandbox.
-- Here and in the other libraries, a wrapper takes `...` and hands bad arguments to the builtin in a tail call,
-- which raises LuaJIT's own error at the script's line. No trace starts at a vararg function, so LuaJIT never
-- blacklists one, even for such a call.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local python = require("venus.base.python")
local interrupt = require("venus.stdlib.interrupt")
local levels = require("venus.stdlib.levels")
local messages = require("venus.base.messages")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

local getmetatable, pcall, select, tostring, type, xpcall = getmetatable, pcall, select, tostring, type, xpcall

-- A handler is still called for the error of going too deep, but not without end.
local DEEPEST_HANDLER = config.limits.depth + 8

---The functions and values that belong to no library.
---@class _G
---@field require (fun(module: string): any) Runs a file under `scripts/` once, as in "lib.easing", and gives its value
---@field _ENV table The script's own globals
local base = { _VERSION = _VERSION, error = levels.error }

for name in ("assert ipairs next pairs rawequal rawget rawset select setmetatable tonumber unpack"):gmatch("%S+") do
  base[name] = _G[name]
end

if config.deterministic then
  local ordered = require("venus.stdlib.ordered")
  base.next, base.pairs = ordered.next, ordered.pairs
end

function base.type(...)
  local kind = type((...))
  if kind == "cdata" then return "userdata" end
  if kind == "nil" then return type(...) end
  return kind
end

function base.getmetatable(...)
  if type((...)) == "cdata" then return false end
  return getmetatable(...)
end

-- `__tostring` is reached by a tail call, so it could lead back here for ever with no script code between.
function base.tostring(...)
  if type((...)) == "table" then interrupt.check() end
  return tostring(...)
end

---The length of a table or a string.
---@param value table|string
---@return integer
function base.rawlen(value)
  if type(value) ~= "table" and type(value) ~= "string" then
    blame.raise_plain(("bad argument #1 to 'rawlen' (table or string expected, got %s)"):format(types.describe(value)))
  end
  return #value
end

-- `height` is how far above the coroutine's floor the call began; the floor itself may move with a yield.
local function outcome(height, ok, ...)
  if ok then return ok, ... end
  stack.nesting = stack.floor + height
  calls.caught((...))
  return ok, messages.tidy((...))
end

function base.pcall(...)
  if select("#", ...) == 0 then return pcall() end
  return outcome(stack.nesting - stack.floor, pcall(...))
end

-- Kept, because making a closure would stop the caller from being compiled.
local tidy_handlers = setmetatable({}, { __mode = "kv" })

local function tidying(handler)
  -- A handler runs on top of the C stack of the error. `outcome` takes the level back.
  local function tidy(value)
    if stack.nesting >= DEEPEST_HANDLER then return "error in error handling" end
    stack.nesting = stack.nesting + 1
    return handler((messages.tidy(value)))
  end
  tidy_handlers[handler] = tidy
  return tidy
end

function base.xpcall(...)
  local fn, handler = ...
  if type(handler) ~= "function" then return xpcall(...) end
  return outcome(stack.nesting - stack.floor, xpcall(fn, tidy_handlers[handler] or tidying(handler), select(3, ...)))
end

savable.frame("pcall", base.pcall, 0)
savable.frame("xpcall", base.xpcall, 1)
levels.hide(base.pcall)
levels.hide(base.xpcall)

-- Whole numbers are shown in full as far as they are exact; `tostring` keeps only 14 digits.
local function show(value)
  if type(value) == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53 and value ~= 0 then
    return ("%.0f"):format(value)
  end
  if type(value) ~= "table" then return (tostring(value)) end
  calls.enter() -- As in LuaJIT, `__tostring` cannot yield from here.
  local text = tostring(value)
  calls.leave()
  if type(text) ~= "string" and type(text) ~= "number" then
    blame.raise_plain("'__tostring' must return a string to 'print'")
  end
  return (tostring(text))
end

function base.print(...)
  if transaction.open and transaction.open.mutes_print and transaction.open.mutes_print() then return end
  local parts, bytes = { ... }, 0
  for i = 1, select("#", ...) do
    interrupt.check()
    parts[i] = show(parts[i])
    bytes = bytes + #parts[i]
  end
  calls.reserve(bytes)
  calls.checkpoint()
  python.ask("print", table.concat(parts, "\t"))
end

return base
