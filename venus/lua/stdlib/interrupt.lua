-- The guard that scripts are given, for the library's own loops and for builtins that are used as callbacks.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")

local band, getfenv, TRUSTED = bit.band, getfenv, _G

local interrupt = {}

local turn = 0

-- The index changes, because the JIT would hoist a plain read out of the caller's loop.
local function check()
  turn = band(turn + 1, 3)
  if alarm[turn] then calls.poll() end
end

interrupt.check = check

local function with_check(fn)
  return function(...)
    check()
    return fn(...)
  end
end

-- `fn`, made fit for a builtin to call any number of times. A script's function has a guard already.
function interrupt.guarded(fn)
  return getfenv(fn) == TRUSTED and with_check(fn) or fn
end

return interrupt
