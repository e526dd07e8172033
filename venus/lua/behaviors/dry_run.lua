-- Tells a dry run, in which a chunk runs only for what it defines, and must leave the player's files alone.
local python = require("venus.base.python")
local installer = require("venus.behaviors.installer")
local stack = require("venus.base.stack")

local dry_run = {}

-- By `venus check`, whose findings must not depend on those files either.
function dry_run.is_check()
  return installer.withheld ~= nil
end

-- By that, or by a restore.
function dry_run.is_on()
  return dry_run.is_check() or not stack.frames[1].callback and python.ask("is_restoring")
end

return dry_run
