-- The guard that scripts are given, for the library's own loops and for builtins that are used as callbacks.
local check = require("venus.base.alarm").check

local getfenv, TRUSTED = getfenv, _G

local interrupt = { check = check }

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
