-- Plugs input into the engine.
local focused_slot = require("venus.features.input.api")
local focus = require("venus.features.input.focus")
local objects = require("venus.base.objects")
local pointer_events = require("venus.features.input.pointer_events")

local game = {
  shape = { ["focus?"] = "UIObject" },
  save = function(record) record.focus = focus.object end,
  load = function(record) focus.object = record.focus or focus.object end,
}

local entries = { focus = focused_slot, set_focus = function(slot) focus.object = objects.handle(slot) end }
local questions = { seat = require("venus.features.input.seats").set }

return {
  tick = pointer_events.deliver, entries = entries, questions = questions,
  saving = function() return { game = game } end,
}
