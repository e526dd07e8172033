-- Plugs save slots and settings into the engine.
require("venus.features.storage.prefs_api")
require("venus.features.storage.save_api")

return {}
