-- What requests add to the feature.
require("venus.features.network.requests.api")
local asks = require("venus.features.network.requests.asks")
local calls = require("venus.limits.calls")
local expect = require("venus.base.expect")
local values = require("venus.features.network.sharing.values")

local entries = { settle_asks = asks.settle, answered = asks.answered }

-- Gives what is wrong with a client's arguments, if anything.
function entries.check_request(bytes)
  local ok, why, count = values.decode_all(bytes, true)
  if not ok then return why end
  if count > expect.MOST_ARGUMENTS then return "there are too many" end
end

-- Gives a byte for whether it is durable, and then the outcome.
function entries.serve(...)
  local outcome, is_durable = require("venus.features.network.requests.serving")(...)
  return (is_durable and "\1" or "\0") .. outcome
end

local function own_scripts()
  local names = {}
  for _, script in ipairs(calls.scripts) do
    if script.account == 0 and script.loaded then names[#names + 1] = script.name end
  end
  return names
end

return { entries = entries, questions = { own_scripts = own_scripts }, saver = asks.saver }
