-- Plugs events into the engine.
require("venus.features.events.api")
local events = require("venus.features.events.events")

local hooks = {
  announce = events.announce,
  send = events.send_from_engine,
  emit = events.emit_relayed,
  rerun_event = events.send_to_listeners,
}

return { questions = events.questions, hooks = hooks }
