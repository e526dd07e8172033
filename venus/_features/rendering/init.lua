-- Plugs cameras into the engine.
require("venus.features.rendering.api")

return {}
