-- Plugs multiplayer into the engine.
require("venus.features.network.sharing.api")

return { entries = require("venus.features.network.sharing.entries") }
