-- Whether a chunk is being run only for what it defines, so that it must leave the player's files alone.
local host = require("venus.host")
local installer = require("venus.installer")
local stack = require("venus.stack")

local rehearsal = {}

-- By `venus check`, whose findings must not depend on those files either.
function rehearsal.is_check()
  return installer.withheld ~= nil
end

-- By that, or by a restore.
function rehearsal.is_on()
  return rehearsal.is_check() or not stack.frames[1].callback and host.ask("is_restoring")
end

return rehearsal
