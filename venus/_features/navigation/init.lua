-- Plugs navigation into the engine.
require("venus.features.navigation.api")

return {}
