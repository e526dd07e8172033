-- Turns a script's file into a guarded function.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local config = require("venus.config")
local data = require("venus.scripts.data")
local dialect = require("venus.scripts.dialect")
local python = require("venus.base.python")
local strings = require("venus.stdlib.string")

local compile = {}

-- One version of a file. Its chunk is given its globals as it is run.
---@class Code
---@field script string its name
---@field marked string? that of the mod's script that its marks name
---@field digest string of its source
---@field chunk function
---@field set_alarm fun(cells: table) makes its guards read another table
---@field guarded function one whose upvalues are its guards'
---@field guard string? the name of that one upvalue, if the chunk calls a function as its guard
---@field method string? the string method that it calls instead

local outlined = 0

local function located(script, message)
  local line, text = message:match("^.-:(%d+): (.*)")
  return { message = text or message, frames = { { file = script.path, line = tonumber(line) or 1 } } }
end

---@return Code?
local function inline(source, name, marked)
  local wrapper = loadstring(python.ask("guard", source, marked), name, "t")
  if not wrapper then return nil end
  local set_alarm, chunk = wrapper(0, bit.band, alarm)
  return { chunk = chunk, guarded = chunk, set_alarm = set_alarm }
end

-- For a script so near one of LuaJIT's own limits that the usual guard does not fit.
---@return Code?, string?
local function outline(source, name, marked)
  outlined = outlined + 1
  local method, turn, watched = config.secret:reverse():gsub("%d", "x") .. outlined, 0, alarm
  local function guard()
    turn = bit.band(turn + 1, 3)
    if watched[turn] then watched() end
  end
  local chunk, why = loadstring(python.ask("guard", source, marked, method), name, "t")
  local code = { chunk = chunk, guarded = chunk, method = method }
  if not chunk then
    source = python.ask("guard", source, marked, method .. "()")
    code = { chunk = loadstring(source, name, "t"), guard = source:match("^local (%S-)=") }
    function code.guarded() return guard end
  end
  if not code.chunk then return nil, why .. " once the time limit's checks are added; split this function up" end
  strings.methods[method], strings.methods[method .. "_"] = guard, alarm
  function code.set_alarm(cells) watched = cells end
  return code
end

local function syntax_fault(script, source, why)
  if source:find("^\27") then return (located(script, "the file is bytecode; only Lua source is loaded")) end
  return (located(script, why))
end

-- The file is compiled first as it is, so that the errors are LuaJIT's own and guards go only into valid code.
---@return string?, Fault?
local function valid_source(script)
  local readable, source = python.try("read_script", script.path)
  if not readable then return nil, { message = source, frames = { { file = script.path } } } end
  local chunk, why = dialect.load(source, "@" .. script.path)
  calls.checkpoint() -- Ctrl-C is not to wait for what follows, which takes seconds for a long file.
  if chunk then return source end
  return nil, syntax_fault(script, source, why)
end

-- Gives why the file would not compile, if it would not.
---@return Failure?
function compile.check(script)
  local _, fault = (script.is_data and data.compile or valid_source)(script)
  return fault and { label = "Load error", fault = fault }
end

-- Gives `known` itself if the file is as that was made from.
---@param script Script
---@param known Code?
---@return Code?, Fault?
function compile.guarded(script, known)
  if script.is_data then return data.compile(script, known) end
  local source, fault = valid_source(script)
  if not source then return nil, fault end
  local name, digest = "@" .. script.path, python.ask("digest", source)
  if known and known.digest == digest then return known end
  local marked = script.account > 0 and script.name or nil
  local code, why = inline(source, name, marked), nil
  if not code then code, why = outline(source, name, marked) end
  if not code then return nil, syntax_fault(script, source, why) end
  code.script, code.digest, code.marked = script.name, digest, marked
  return code
end

-- For `load`. Its chunk gives the function of that text, and it is halted with the file that it came from.
---@param owner Code? none for typed code
---@return Code?, string?
function compile.text(text, name, owner)
  local valid, why = dialect.load(text, name)
  if not valid then return nil, why end
  local code = inline("return function(...) " .. text .. "\nend", name, owner and owner.marked)
  if not code then return nil, "the text is too near LuaJIT's limits for the time limit's checks; split it up" end
  for index = 1, owner and debug.getinfo(code.chunk, "u").nups or 0 do
    local is_alarm = debug.getupvalue(code.chunk, index):sub(-1) == "a"
    if is_alarm then debug.upvaluejoin(code.chunk, index, owner.set_alarm, 1) end
  end
  return code
end

local GUARDS = { n = 0, b = bit.band, a = alarm } -- By the last letter of the name.

-- A chunk with the same code and guards of its own, for which nothing has been compiled.
---@param code Code
function compile.copy(code)
  local chunk = assert(loadstring(string.dump(code.chunk)))
  for index = 1, debug.getinfo(chunk, "u").nups do
    debug.setupvalue(chunk, index, GUARDS[debug.getupvalue(chunk, index):sub(-1)])
  end
  return chunk
end

return compile
