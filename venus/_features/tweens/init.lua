-- Plugs tweens into the engine.
require("venus.features.tweens.api")
local services = require("venus.behaviors.services")
local tick = require("venus.features.tweens.tick")
local kind = require("venus.features.tweens.tweens").kind

services.kinds.tween = kind

function kind.save(service)
  return require("venus.features.tweens.saving").save(service)
end

function kind.restore(service, record)
  require("venus.features.tweens.saving").restore(service, record)
end

return { tick = tick }
