-- The `particles` limit, and each account's part of it. Account 0 is the game's.
--
-- The game, and a mod within its share, may overdraw while other mods have more than theirs. Those then pay.
local ffi = require("ffi")
local layout = require("venus.config").features.particles

local max, min = math.max, math.min
local LIMIT, OF_MODS, ACCOUNTS = layout.limit, layout.of_mods, layout.accounts
local SHARE = math.floor(OF_MODS / ACCOUNTS)
local used = ffi.cast("int32_t *", layout.used)

local shares = { used = used, CAPACITY = ACCOUNTS > 1 and LIMIT + OF_MODS or LIMIT }

-- What the mods have, and how much of that is within their shares.
local of_mods, within = 0, 0

-- After particles have died.
function shares.recount()
  of_mods, within = 0, 0
  for account = 1, ACCOUNTS - 1 do of_mods, within = of_mods + used[account], within + min(used[account], SHARE) end
end

-- Gives how many of those it may have, and charges it for them.
function shares.take(account, wanted)
  local had, room = used[account], LIMIT - used[0] - within
  if account ~= 0 then room = max(min(room, SHARE - had), min(LIMIT - used[0], OF_MODS) - of_mods) end
  local count = max(min(wanted, room), 0)
  used[account] = had + count
  if account ~= 0 then of_mods, within = of_mods + count, within + min(had + count, SHARE) - min(had, SHARE) end
  return count
end

-- Gives the account that is to pay for an overdraft, and with how many.
function shares.debt()
  local over, largest = of_mods - min(LIMIT - used[0], OF_MODS), 1
  if over <= 0 then return nil end
  for account = 2, ACCOUNTS - 1 do
    if used[account] > used[largest] then largest = account end
  end
  if used[largest] > SHARE then return largest, min(over, used[largest] - SHARE) end
end

return shares
