-- Runs the phase in which tweens move. That is just before the timers', in which they end.
local batch = require("venus.features.tweens.batch")
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local lanes = require("venus.features.tweens.lanes")
local profile = require("venus.limits.profile")
local services = require("venus.behaviors.services")
local sinks = require("venus.features.tweens.sinks")
local tweens = require("venus.features.tweens.tweens")

local LABEL = tweens.LABEL

-- Runs no script. It notes the tweens that would, and those whose target is gone.
---@param owner Owner
local function move(owner, proxied, orphans)
  local now, left = owner.group.ui and clock.real_time or clock.time, {}
  batch.begin(owner.count)
  for loop, lane in pairs(owner.lanes) do
    if lane.sink.is_proxy then
      for _, track in ipairs(lane.tracks) do proxied[track.tween] = true end
    else
      loop(lane, now, left)
    end
  end
  for _, track in ipairs(left) do
    if sinks.exists(track.tween.target) then
      tweens.land(track)
      track.landed = clock.frame
    else
      orphans[track.tween] = true
    end
  end
  batch.flush()
end

local function is_older(a, b)
  return a.service.order < b.service.order
end

local function in_order(set)
  local list = {}
  for tween in pairs(set) do list[#list + 1] = tween end
  table.sort(list, is_older)
  return list
end

---@param running boolean false while the game is paused
local function tick(running)
  lanes.tidy()
  local proxied, orphans = {}, {}
  for _, owner in ipairs(lanes.owners) do
    local script = owner.patron or owner.group.script
    if (running or owner.group.ui) and not (script.halted or owner.group.script.halted) then
      if profile.on then profile.count(script, LABEL, owner.count) end
      local fault = calls.protect(script, LABEL, nil, nil, move, owner, proxied, orphans)
      if fault then calls.report(fault) end
    end
  end
  for _, tween in ipairs(in_order(orphans)) do services.cancel(tween.service) end
  for _, tween in ipairs(in_order(proxied)) do
    local script = tween.patron or tween.service.instance.group.script
    if services.is_live(tween.service) and not script.halted then tweens.protect(tween, tweens.move_proxies) end
  end
end

-- Every lane's loop is called from here, so it would grow a side trace for each.
jit.off(move)

return tick
