-- Plugs particles into the engine.
require("venus.features.particles.api")
local emitters = require("venus.features.particles.emitters")
local pool = require("venus.features.particles.pool")

return {
  entries = {
    start = emitters.start, advance = emitters.advance, burst = emitters.burst, sweep = pool.sweep, write = pool.write,
  },
}
