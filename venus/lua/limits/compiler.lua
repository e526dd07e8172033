-- Steers LuaJIT's compiler trace by trace. It is the one listener that LuaJIT allows for each of its events.
local util = require("jit.util")
local config = require("venus.config")
local stack = require("venus.base.stack")

local band, funcbc, pow, set = bit.band, util.funcbc, math.pow, jit.opt.start

-- A trace is too long, has too many exits, needs too many spill slots, or takes over too many registers.
local OVERLOADS = { [2] = true, [4] = true, [30] = true, [34] = true }
-- After each so many of those, a script is eased by a step: first no loop is unrolled, and then no vector is kept in
-- registers. Either costs a light script much, and lets a heavy one be compiled at all.
local PATIENCE, MOST_EASE = { [0] = 6, 200 }, 2
local POW = band(funcbc(function(a) return a ^ a end, 1), 0xff)

---@class Script
---@field ease integer? how many steps it has been eased by
---@field overloads integer? since the last

local compiler = {
  -- Those that have been eased, and whose code is to be compiled anew.
  ---@type table<Script, true>
  eased = {},
}

local on_record, on_trace, is_folding = nil, nil, true

local function fold(on)
  if on ~= is_folding then set(on and "+fold" or "-fold") end
  is_folding = on
end

-- Folding makes `x ^ 2` a product, which may differ from the interpreter's in its last bit. So a power is recorded
-- without it, and its loop is not unrolled, which would fold it after all.
local function record(trace, fn, pc, ...)
  if config.deterministic then
    fold(not (fn == pow or pc > 0 and band(funcbc(fn, pc) or 0, 0xff) == POW))
    if not is_folding then set("-loop") end
  end
  if on_record then on_record(trace, fn, pc, ...) end
end

local function note_overload(script)
  local ease = script.ease or 0
  script.overloads = (script.overloads or 0) + 1
  if ease < MOST_EASE and script.overloads >= PATIENCE[ease] and not compiler.eased[script] then
    script.ease, compiler.eased[script] = ease + 1, true
  end
end

local function trace(what, number, fn, pc, reason, ...)
  local script = stack.top() and stack.top().script
  if what == "start" then
    local ease = script and script.ease or 0
    set(ease > 0 and "-loop" or "+loop", ease > 1 and "-sink" or "+sink")
    fold(true)
  elseif what == "abort" and script and OVERLOADS[reason] then
    note_overload(script)
  end
  if on_trace then on_trace(what, number, fn, pc, reason, ...) end
end

-- A script's short loops are worth unrolling far. In a walk of the heap, where all loops are short, one trace would
-- follow item after item until it is too long, at tens of milliseconds for each attempt.
function compiler.unroll_far(on)
  set(on and "loopunroll=120" or "loopunroll=15")
end

-- Passes LuaJIT's events on to these, or ceases to.
function compiler.listen(record_listener, trace_listener)
  on_record, on_trace = record_listener, trace_listener
  jit.attach(record, (config.deterministic or on_record) and "record" or nil)
end

jit.attach(trace, "trace")
compiler.unroll_far(true)
compiler.listen(nil, nil)

return compiler
