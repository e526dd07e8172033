-- Plugs events into the engine.
require("venus.features.events.api")
local events = require("venus.features.events.events")

return { questions = events.questions, hooks = { announce = events.announce, emit = events.emit_relayed } }
