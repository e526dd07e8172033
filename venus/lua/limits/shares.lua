-- Which mod pays for a heap that is past its limit, before any of the game's scripts does.
local config = require("venus.config")
local meter = require("venus.base.meter")
local origin = require("venus.base.origin")

local LIMIT = config.limits.memory * 2 ^ 20

local shares = {
  -- What the mods may hold together. The rest is the game's reserve.
  FOR_MODS = LIMIT * (1 - config.reserve),
}

-- A mod that holds this much has more than its share. Among many mods, an even share would be next to nothing.
local SHARE = math.max(shares.FOR_MODS / #config.accounts, LIMIT / 16)

-- By account, what it held when the heap was last found within the limit.
local before = {}

---@param held table<Script|Tenant, number>
---@return table<integer, number> totals by account
---@return table<integer, Script|Tenant> largest
function shares.totals(held)
  local totals, largest = { [0] = 0 }, {}
  for holder, bytes in pairs(held) do
    local account = holder.account
    if not holder.freed then
      totals[account] = (totals[account] or 0) + bytes
      if not largest[account] or bytes > held[largest[account]] then largest[account] = holder end
    end
  end
  return totals, largest
end

-- The mod's account with the highest value, that value, and the sum over all mods.
local function top(values, less)
  local best, most, sum = nil, -math.huge, 0
  for account = 1, #config.accounts - 1 do
    local value = values[account] and values[account] - (less[account] or 0)
    if value and value > most then best, most = account, value end
    sum = sum + (value or 0)
  end
  return best, most, sum
end

-- For a heap within the limit. Gives whoever has eaten into the reserve, if one has, and how far the mods are from it.
---@param scripts Script[]
function shares.take_stock(held, scripts)
  local totals, largest = shares.totals(held)
  local account, _, sum = top(totals, {})
  before, meter.game.allocated = totals, 0
  for _, script in ipairs(scripts) do script.allocated = 0 end
  return sum > shares.FOR_MODS and largest[account] or nil, shares.FOR_MODS - sum
end

local function has_a_way_in(script)
  for path in pairs(script.requires) do
    if not origin.owners["@" .. path] then return true end
  end
  return script.mingles
end

-- The heap does not say who wrote a value. So this is the script that has allocated enough to account for the growth,
-- and has had a way to the game's tables, or else is the only explanation.
local function filler(scripts, growth)
  local allocated, suspects, open = {}, {}, {}
  for _, script in ipairs(scripts) do
    local account = script.account
    if account > 0 and not script.halted then
      allocated[account] = (allocated[account] or 0) + script.allocated
      open[account] = open[account] or has_a_way_in(script) or meter.game.allocated < growth / 2
      if not suspects[account] or script.allocated > suspects[account].allocated then suspects[account] = script end
    end
  end
  for account in pairs(allocated) do allocated[account] = open[account] and allocated[account] or 0 end
  local account, most = top(allocated, {})
  return most >= growth / 2 and suspects[account] or nil
end

-- For a heap past the limit. Gives who pays if a mod does, and whether what it has added lies in the game's tables.
---@param scripts Script[]
---@return Script|Tenant?, boolean?
function shares.culprit(held, scripts)
  local totals, largest = shares.totals(held)
  local account, most = top(totals, {})
  if most > SHARE then return largest[account] end
  local growth = totals[0] - (before[0] or 0)
  account, most = top(totals, before)
  if most > growth then return largest[account] end
  return filler(scripts, growth), true
end

return shares
