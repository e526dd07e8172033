-- The entries that Python calls for saves. Each gives a result, or false and the reason for a refusal.
local capture = require("venus.saving.capture")
local memory = require("venus.memory")
local restore = require("venus.saving.restore")

local saving = {}

function saving.capture(loud)
  local heap, stamps, landmarks = capture(loud)
  return { heap = heap, stamps = stamps, landmarks = landmarks }
end

local function checked(step)
  return function(...)
    local arguments = { ... }
    local ok, why = memory.with_room(function() return step(unpack(arguments)) end)
    if not ok and type(why) ~= "table" then error(why, 0) end
    return false, why and (ok and why or "it is damaged: " .. why.damage)
  end
end

saving.begin_restore, saving.finish_restore = checked(restore.begin), checked(restore.finish)

return saving
