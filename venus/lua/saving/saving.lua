-- The entries that Python calls for saves. Each gives a result, or false and the reason for a refusal.
local capture = require("venus.saving.capture")
local pack = require("venus.saving.packing")
local restore = require("venus.saving.restore")

local saving = { prepare = capture.prepare }

function saving.capture(kind)
  local heap, stamps, appendix = capture[kind]()
  return { pack(heap), stamps, appendix or 0 }
end

local function traced(why)
  return type(why) == "string" and debug.traceback(why) or why
end

function saving.restore(...)
  local ok, result = xpcall(restore, traced, ...)
  if ok then return result end
  if result == "not enough memory" or result == "error in error handling" then
    return false, "it holds more than the world's memory limit allows"
  end
  if type(result) ~= "table" then error(result, 0) end
  return false, result.cause
end

return saving
