-- Plugs widgets into the engine.
require("venus.features.widgets.api")
local hooks = require("venus.base.hooks")

local questions = {}

-- Gives why a button's request was not queued.
function questions.request(slot, verb, state)
  local result = {}
  hooks.request_state(slot, verb, state, result)
  return result.problem
end

return { questions = questions }
