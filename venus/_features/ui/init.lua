-- Plugs the UI into the engine.
require("venus.features.ui.api")
require("venus.features.ui.text.api")
local layout = require("venus.features.ui.layout")

return { entries = { lay_out = layout.lay_out, report = layout.report } }
