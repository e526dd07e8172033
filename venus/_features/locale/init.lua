-- Plugs languages into the engine.
require("venus.features.locale.api")
local translations = require("venus.features.locale.translations")

return { entries = { forget = translations.forget } }
