-- Plugs input into the engine.
require("venus.features.input.api")
local focus = require("venus.features.input.focus")
local pointer_events = require("venus.features.input.pointer_events")

local game = {
  shape = { ["focus?"] = "UIObject" },
  save = function(record) record.focus = focus.object end,
  load = function(record) focus.object = record.focus or focus.object end,
}

return { tick = pointer_events.deliver, saving = function() return { game = game } end }
