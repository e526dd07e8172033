-- Plugs joints into the engine.
require("venus.features.joints.api")
local component = require("venus.api.component")

return { questions = { removed = component.forget_removed } }
