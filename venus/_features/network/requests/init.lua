-- What requests add to the feature.
require("venus.features.network.requests.api")
local asks = require("venus.features.network.requests.asks")

-- Gives a byte for whether it is durable, and then the outcome.
local function serve(...)
  local outcome, is_durable = require("venus.features.network.requests.serving")(...)
  return (is_durable and "\1" or "\0") .. outcome
end

return { entries = { settle_asks = asks.settle, answered = asks.answered, serve = serve }, saver = asks.saver }
