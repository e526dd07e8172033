-- Plugs animation into the engine.
require("venus.features.animation.api")

return {}
