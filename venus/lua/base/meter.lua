-- Counts what is allocated for each mod's script, and knows whether a mod's code has run in another's callback.
-- A world with no mods never calls it.
local ffi = require("ffi")
local alarm = require("venus.base.alarm")
local config = require("venus.config")
local GAME = require("venus.base.names").GAME
local heap_bytes = require("venus.base.gauges").heap_bytes

local cells, MOD, max = alarm.cells, alarm.MOD, math.max

---@class Script
---@field allocated number bytes, garbage included, since the memory limit last took stock
---@field mingles boolean whether it has had a way to others' tables, other than `require`

local meter = {
  IS_ON = config.accounts[2] ~= nil,
  -- What all of the game's scripts are counted as.
  game = { mod = GAME, account = 0, allocated = 0, mingles = false },
  -- The last mod's script to run in a callback that is not its mod's, since the outermost one changed scripts.
  ---@type Script|false
  visitor = false,
}

-- A store through a pointer that the JIT cannot see into keeps it from reusing an earlier reading of the heap.
meter.room = ffi.new("int64_t[1]", heap_bytes())
meter.last = ffi.cast("int64_t *", meter.room)

-- By depth: the running script's mod, who pays for the callback, who pays just now, and how many visits are open.
local mods, payers, spenders, visits = {}, {}, {}, {}
for depth = 0, config.limits.depth + 1 do
  mods[depth], payers[depth], spenders[depth], visits[depth] = GAME, meter.game, meter.game, 0
end
cells[MOD] = GAME

local spender = meter.game

local function turn_to(script)
  local used = heap_bytes()
  spender.allocated = spender.allocated + max(used - tonumber(meter.last[0]), 0)
  meter.last[0], spender = used, script
end

-- While only the game's code has run in the outermost callback, those inside it are not written down.
local only_game = false

local function catch_up(depth, ...)
  only_game = false
  if depth < 2 then return end
  mods[depth], payers[depth], spenders[depth], visits[depth] = GAME, meter.game, meter.game, 0
  return catch_up(depth - 1)
end

function meter.start(depth, script)
  if only_game and depth > 1 then
    if script.mod == GAME then return end
    catch_up(depth - 1)
  end
  local payer = script.account > 0 and script or spenders[depth - 1]
  if depth == 1 then meter.visitor, only_game = false, script.mod == GAME else payer.mingles = true end
  cells[MOD], mods[depth], payers[depth], spenders[depth], visits[depth] = script.mod, script.mod, payer, payer, 0
  if depth == 1 or payer ~= spender then turn_to(payer) end
end

-- The callback at that depth goes on.
function meter.resume(depth)
  if only_game and depth > 0 then return end
  cells[MOD] = mods[depth]
  if depth == 0 or spenders[depth] ~= spender then turn_to(spenders[depth]) end
end

function meter.enter(depth, script)
  if only_game then catch_up(depth) end
  meter.visitor, script.mingles, spenders[depth], visits[depth] = script, true, script, visits[depth] + 1
  turn_to(script)
end

function meter.leave(depth)
  if only_game then catch_up(depth) end
  visits[depth] = visits[depth] - 1
  if visits[depth] <= 0 then spenders[depth], visits[depth] = payers[depth], 0 end
  turn_to(spenders[depth])
end

function meter.mingle()
  spender.mingles = true
end

-- Counts what has been allocated so far. After the engine's own work, `discard` leaves that out.
function meter.read(discard)
  if discard then meter.last[0] = heap_bytes() else turn_to(spender) end
end

return meter
