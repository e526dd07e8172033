-- The entries that Python calls for saves. Each gives a result, or false and the reason for a refusal.
local capture = require("venus.saving.capture")
local compiler = require("venus.limits.compiler")
local config = require("venus.config")
local restore = require("venus.saving.restore")

local saving = { prepare = capture.prepare }

local LIMIT = config.limits.memory * 1024 -- In kilobytes.

-- Compiled code may hold what the work has made, as its constants.
local function shed()
  if collectgarbage("count") <= LIMIT then return end
  jit.flush()
  collectgarbage()
end

-- Left to itself, the collector lets the heap double. One that is large for its limit has no room for that.
function saving.capture(kind)
  shed()
  local tight = collectgarbage("count") > LIMIT / 4
  local pause, step = tight and collectgarbage("setpause", 110), tight and collectgarbage("setstepmul", 2000)
  if tight then collectgarbage("restart", -1) end
  compiler.unroll_far(false)
  local ok, stamps, appendix = xpcall(capture[kind], debug.traceback)
  compiler.unroll_far(true)
  if tight then
    collectgarbage("setpause", pause)
    collectgarbage("setstepmul", step)
  end
  shed()
  if not ok then error(stamps, 0) end
  return { stamps, appendix or 0 }
end

local function traced(why)
  return type(why) == "string" and debug.traceback(why) or why
end

function saving.restore(...)
  compiler.unroll_far(false)
  local ok, result = xpcall(restore, traced, ...)
  compiler.unroll_far(true)
  if ok then return result end
  if result == "not enough memory" or result == "error in error handling" then
    return false, "it holds more than the world's memory limit allows"
  end
  if type(result) ~= "table" then error(result, 0) end
  return false, result.cause
end

return saving
