-- Turns a script's file into a guarded function.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local config = require("venus.config")
local python = require("venus.base.python")
local strings = require("venus.stdlib.string")

local compile = {}

local outlined = 0

local function located(script, message)
  local line, text = message:match("^.-:(%d+): (.*)")
  return { message = text or message, frames = { { file = script.path, line = tonumber(line) or 1 } } }
end

local function inline(script, source, name)
  local wrapper = loadstring(python.ask("guard", source), name, "t")
  if not wrapper then return nil end
  local set_alarm, chunk = setfenv(wrapper, script.env)(0, bit.band, alarm)
  script.set_alarm = set_alarm
  return chunk
end

-- For a script so near one of LuaJIT's own limits that the usual guard does not fit.
local function outline(script, source, name)
  outlined = outlined + 1
  local method = config.secret:reverse():gsub("%d", "x") .. outlined
  local chunk, why = loadstring(python.ask("guard", source, method), name, "t")
  chunk = chunk or loadstring(python.ask("guard", source, method .. "()"), name, "t")
  if not chunk then return nil, why .. " once the time limit's checks are added; split this function up" end
  local turn, watched = 0, alarm
  strings.methods[method] = function()
    turn = bit.band(turn + 1, 3)
    if watched[turn] then watched() end
  end
  script.bound["(guard)"] = strings.methods[method]
  function script.set_alarm(cells) watched = cells end
  return setfenv(chunk, script.env)
end

local function syntax_fault(script, source, why)
  if source:find("^\27") then return (located(script, "the file is bytecode; only Lua source is loaded")) end
  local fault = located(script, why)
  fault.message = fault.message:sub(1, 300) .. python.ask("syntax_hint", source, fault.frames[1].line)
  return fault
end

-- The file is compiled first as it is, so that the errors are LuaJIT's own and guards go only into valid code.
---@return string?, Fault?
local function valid_source(script)
  local readable, source = python.try("read_script", script.path)
  if not readable then return nil, { message = source, frames = { { file = script.path } } } end
  local chunk, why = loadstring(source, "@" .. script.path, "t")
  calls.checkpoint() -- Ctrl-C is not to wait for what follows, which takes seconds for a long file.
  if chunk then return source end
  return nil, syntax_fault(script, source, why)
end

-- Gives why the file would not compile, if it would not.
---@return Failure?
function compile.check(script)
  local _, fault = valid_source(script)
  return fault and { label = "Load error", fault = fault }
end

-- Gives the chunk, or nil and a fault.
---@param script Script
---@return function?, Fault?
function compile.guarded(script)
  local source, fault = valid_source(script)
  if not source then return nil, fault end
  local name = "@" .. script.path
  local chunk, why = inline(script, source, name), nil
  if not chunk then chunk, why = outline(script, source, name) end
  if not chunk then return nil, syntax_fault(script, source, why) end
  script.chunk, script.guards, script.digest = chunk, {}, python.ask("digest", source)
  for index = 1, debug.getinfo(chunk, "u").nups do script.guards[debug.getupvalue(chunk, index)] = index end
  return chunk
end

return compile
