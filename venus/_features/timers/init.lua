-- Plugs timers and tasks into the engine.
require("venus.features.timers.api")
local countdowns = require("venus.features.timers.countdowns")
local services = require("venus.behaviors.services")
local tasks = require("venus.features.timers.tasks")
local timers = require("venus.features.timers.timers")

services.kinds.task = { hear = tasks.hear, cancel = tasks.drop_timeout }
services.kinds.timeout = {}

return {
  tick = timers.tick,
  hooks = { destroy_later = countdowns.start },
  saving = function() return { game = countdowns.saver } end,
}
