-- Adds `Net.IsReplaying`, and gives what Python calls. All else is loaded on first use.
local transaction = require("venus.base.transaction")

---@class Net
local Net = require("venus.features.network.sharing.api")

---Whether a past step of a predicted object is being [run again](prediction.md#corrections).
---@return boolean
function Net.IsReplaying(...)
  local open = transaction.open
  return open and open.notice_rerun ~= nil and open.notice_rerun()
end

local entries = {}

local NAMES = "predicted_fields put_field put_states begin_rerun rerun_step rerun_callback end_rerun"
for name in NAMES:gmatch("%S+") do
  entries[name] = function(...) return require("venus.features.network.prediction.rerun")[name](...) end
end

return entries
