-- Whose code is behind what is running.
local GAME = require("venus.base.names").GAME
local stack = require("venus.base.stack")

local origin = {}

-- The mod that chose to call the API. `holder` is the mod whose copy of the function it is.
function origin.mod(holder)
  return holder ~= GAME and holder or stack.top().script.mod
end

return origin
