-- The entries that Python calls for saves. Each gives a result, or false and the reason for a refusal.
local capture = require("venus.saving.capture")
local memory = require("venus.limits.memory")
local restore = require("venus.saving.restore")

local saving = { lend = memory.lend }

function saving.capture(loud)
  return { capture(loud) }
end

local function checked(step)
  return function(...)
    local ok, result = pcall(step, ...)
    if ok then return result end
    if type(result) ~= "table" then error(result, 0) end
    return false, result.cause
  end
end

saving.begin_restore, saving.finish_restore = checked(restore.begin), checked(restore.finish)

return saving
