-- Plugs timers and tasks into the engine.
require("venus.features.timers.api")
local services = require("venus.behaviors.services")
local tasks = require("venus.features.timers.tasks")
local timers = require("venus.features.timers.timers")

services.kinds.task = { hear = tasks.hear }

return { tick = timers.tick }
