-- Plugs the UI into the engine.
require("venus.features.ui.api")

return {}
