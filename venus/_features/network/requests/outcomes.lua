-- An answer as bytes: one that says whether it is an error, and then the error's text or a list of the result.
local values = require("venus.features.network.sharing.values")

local RESULT, ERROR = "\0", "\1"

local outcomes = { FAILED = ERROR .. "failed", FORBIDDEN = ERROR .. "forbidden", UNKNOWN = ERROR .. "unknown" }

function outcomes.of_error(reason)
  return ERROR .. reason
end

-- Gives nil and the reason, if it cannot be sent.
function outcomes.of_result(result)
  local bytes, why = values.encode_all(false, result)
  return bytes and RESULT .. bytes or nil, why
end

-- Gives the result and the error.
function outcomes.read(outcome)
  if outcome:sub(1, 1) ~= RESULT then return nil, outcome:sub(2) end
  local ok, list = values.decode_all(outcome:sub(2))
  if ok then return list[1], nil end
  return nil, "failed"
end

return outcomes
