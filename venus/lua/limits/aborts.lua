-- Watches the JIT, to find the line that keeps a callback in the interpreter.
-- Many attempts fail and are then made another way, so only an instruction that no trace ever got past counts.
local util = require("jit.util")
local calls = require("venus.limits.calls")
local compiler = require("venus.limits.compiler")
local script_file = require("venus.base.blame").script_file
local stack = require("venus.base.stack")

local band, funcbc, funcinfo = bit.band, util.funcbc, util.funcinfo
local FEWEST_ABORTS = 3

local function opcode(fn, pc)
  return band(funcbc(fn, pc), 0xff)
end

local MAKES_A_CLOSURE = opcode(function() return function() end end, 1)
-- Bytecode has four kinds of return in a row, and this is the third.
local RETURN = opcode(function() end, 1)

local aborts = {}

-- By prototype, then by instruction: true once a trace has got past it. False for trusted code.
local passed = setmetatable({}, { __mode = "k" })
-- The script's instructions in the trace under way, each as its function, its entry in `passed` and its number.
local recorded, count = {}, 0
-- Whether that trace has answered the watchdog, which calls at any guard and is no fault of the line.
local has_polled = false
local row_of = nil

local function on_record(_, fn, pc)
  has_polled = has_polled or fn == calls.poll
  local info = funcinfo(fn)
  if not info.proto or pc < 1 then return end
  if passed[info.proto] == nil then passed[info.proto] = script_file(info) and {} end
  if passed[info.proto] then
    recorded[count + 1], recorded[count + 2], recorded[count + 3], count = fn, passed[info.proto], pc, count + 3
  end
end

local function note(frame, info, cause, entry)
  local row = row_of(frame.script, frame.callback)
  local text = ("%s:%d: this line keeps it from being compiled: %s"):format(script_file(info), info.currentline, cause)
  row.aborts = row.aborts or {}
  row.aborts[text] = row.aborts[text] or entry
  row.aborts[text].times = row.aborts[text].times + 1
end

local function note_abort(frame, fn, instructions, pc)
  -- What failed after the script had returned is the engine's own way on.
  if opcode(fn, pc) >= RETURN - 2 and opcode(fn, pc) <= RETURN + 1 then return end
  local cause = opcode(fn, pc) == MAKES_A_CLOSURE and "it makes a function; define that at file scope"
    or "LuaJIT cannot compile something on it"
  note(frame, funcinfo(fn, pc), cause, { times = 0, instructions = instructions, pc = pc })
end

local function on_trace(what)
  local frame = stack.top()
  if what == "stop" then
    for i = 1, count, 3 do recorded[i + 1][recorded[i + 2]] = true end
  elseif what == "abort" and count > 0 and not has_polled and frame and frame.callback then
    note_abort(frame, unpack(recorded, count - 2, count))
  end
  if count > 0 then recorded, count = {}, 0 end
  has_polled = false
end

---@param find_row (fun(script: Script, callback: string): table)? nil to stop watching
function aborts.watch(find_row)
  row_of = find_row
  compiler.listen(find_row and on_record, find_row and on_trace)
end

-- What has most often kept a row's callback from being compiled, if anything has.
---@return string?
function aborts.verdict(row)
  local worst, most = nil, FEWEST_ABORTS - 1
  for text, entry in pairs(row.aborts or {}) do
    if entry.times > most and not entry.instructions[entry.pc] then worst, most = text, entry.times end
  end
  return worst
end

return aborts
