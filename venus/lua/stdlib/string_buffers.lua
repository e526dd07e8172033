-- Buffers for results that are built in Lua. One is kept for the next call, since making one is not compiled.
local new = require("string.buffer").new

local LARGEST_KEPT = 2 ^ 12

local buffers = {}

local spare = nil

-- After an error, the buffer is simply never handed back.
function buffers.take()
  local out = spare or new()
  spare = nil
  return out
end

function buffers.finish(out)
  local result = out:tostring()
  if #result > LARGEST_KEPT then out:free() else out:reset() end
  spare = out
  return result
end

return buffers
