-- Plugs the class Debug into the engine.
require("venus.features.debug.api")

return {}
