-- Plugs multiplayer into the engine.
require("venus.features.network.sharing.api")
local requests = require("venus.features.network.requests.init")

local entries = require("venus.features.network.sharing.entries")
for name, entry in pairs(requests.entries) do entries[name] = entry end
for name, entry in pairs(require("venus.features.network.prediction.api")) do entries[name] = entry end

return { entries = entries, questions = requests.questions, saving = function() return { game = requests.saver } end }
