-- Plugs audio into the engine.
require("venus.features.audio.api")

return {}
