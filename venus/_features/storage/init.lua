-- Plugs save slots and settings into the engine.
local forget_prefs = require("venus.features.storage.prefs_api")
require("venus.features.storage.save_api")

return { entries = { forget_prefs = forget_prefs } }
