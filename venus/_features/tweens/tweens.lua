-- A tween from its start to its end. It is a service that waits as a timer does, first for its delay and then for its
-- end, so it rests and comes due by the same rules. In between, `tick.lua` moves its tracks.
local batch = require("venus.features.tweens.batch")
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local forms = require("venus.features.tweens.forms")
local lanes = require("venus.features.tweens.lanes")
local lifecycle = require("venus.behaviors.lifecycle")
local origin = require("venus.base.origin")
local paths = require("venus.features.tweens.paths")
local python = require("venus.base.python")
local savable = require("venus.base.savable")
local services = require("venus.behaviors.services")
local sinks = require("venus.features.tweens.sinks")
local timer_heap = require("venus.behaviors.timer_heap")

local TWEEN_BYTES, TRACK_BYTES = 650, 750

---@class Tween
---@field service Service its `fn` is `done`
---@field target any
---@field tracks Track[] in the order of their keys
---@field seconds number of one pass
---@field loops integer
---@field yoyo boolean
---@field ease string
---@field start number|false when its first pass began, on its behavior's clock, while it moves
---@field elapsed number|false in place of that while it rests. In its delay it has neither.
---@field patron Script|false the mod's script that started it, if the behavior is another's

-- One field of a tween.
---@class Track
---@field tween Tween
---@field key string|number
---@field sink Sink
---@field path Path
---@field from number[]
---@field to number[]
---@field lane Lane|false
---@field at integer its row there
---@field landed integer? the last frame in which it was put on its end

---@class Service
---@field tween Tween?

local function nothing() end

savable.named["(nothing)"] = nothing

local tweens = { LABEL = "tweens", MOST_GOALS = 1000, LONGEST = 1e15 }

-- By target and key, the one track that has that field.
---@type table<any, table<any, Track>>
local holders = {}
local is_ticking = false

---@param tween Tween
local function leave_lanes(tween)
  for _, track in ipairs(tween.tracks) do lanes.remove(track) end
end

---@param tween Tween
local function join_lanes(tween)
  if not tween.start or tween.seconds == 0 then return end
  if not is_ticking then python.ask("listen", "tweens", false) end
  is_ticking = true
  for _, track in ipairs(tween.tracks) do lanes.add(track) end
end

---@param track Track
local function release(track)
  local target = track.tween.target
  lanes.remove(track)
  if not (holders[target] and holders[target][track.key] == track) then return end
  holders[target][track.key] = nil
  if next(holders[target]) == nil then holders[target] = nil end
end

---@param track Track
local function take_away(track)
  local tracks = track.tween.tracks
  release(track)
  for at = #tracks, 1, -1 do
    if tracks[at] == track then table.remove(tracks, at) end
  end
  if not tracks[1] then services.cancel(track.tween.service) end
end

-- Takes its fields from any older tween, and sets it going unless it rests or is in its delay.
---@param tween Tween
function tweens.install(service, tween)
  local target = tween.target
  service.tween, tween.service, tween.patron = tween, service, origin.patron(service.fn) or false
  for _, track in ipairs(tween.tracks) do
    local older = holders[target] and holders[target][track.key]
    if older then take_away(older) end
    holders[target] = holders[target] or {}
    holders[target][track.key], track.tween = track, tween
  end
  local now = timer_heap.now(service.instance)
  if service.instance.services.awake then
    tween.start, tween.elapsed = tween.start or tween.elapsed and now - tween.elapsed, false
  else
    tween.start, tween.elapsed = false, tween.elapsed or tween.start and now - tween.start
  end
  join_lanes(tween)
end

-- Where a track is to start from, for a value that its field has. Else nil, and what the value would have to be.
---@param track Track
function tweens.start_of(track, value)
  local from, problem = forms.read(track.sink.form, value)
  return from and track.path == paths.angles and paths.angles.start(from, track.to) or from, problem
end

---@param instance Instance
---@param tween Tween
---@return Service
function tweens.start(instance, tween, delay, done)
  local service, now = services.start(instance, "tween", done or nothing), timer_heap.now(instance)
  tween.start, tween.elapsed = false, delay == 0 and 0
  tweens.install(service, tween)
  if delay > 0 or tween.loops > 0 then
    services.await_time(service, now + (delay > 0 and delay or tween.loops * tween.seconds))
  end
  return service
end

-- Runs `body(tween)` as a callback, since it may run metamethods or ask Python. A fault ends the tween.
---@param tween Tween
function tweens.protect(tween, body)
  local instance = not tween.patron and tween.service.instance or nil
  local fault = calls.protect(tween.patron or instance.group.script, tweens.LABEL, nil, instance, body, tween)
  if not fault then return end
  services.cancel(tween.service)
  if instance then lifecycle.fault(instance, tweens.LABEL, fault) else calls.report(fault, nil, tweens.LABEL) end
end

-- A metamethod may end the tween, or take one of its fields.
---@param tween Tween
local function each_track(tween, act)
  for _, track in ipairs({ unpack(tween.tracks) }) do
    local held = holders[tween.target]
    if held and held[track.key] == track then act(track) end
  end
end

-- Puts a track exactly where its tween ends.
---@param track Track
function tweens.land(track)
  local tween = track.tween
  local value = tween.yoyo and tween.loops % 2 == 0 and track.from or track.to
  track.sink.write(tween.target, track.key, track.path.exact(value[1], value[2], value[3], value[4]))
end

local function move(track)
  if track.tween.start and not lanes.move_one(track, timer_heap.now(track.tween.service.instance)) then
    tweens.land(track)
    track.landed = clock.frame
  end
end

-- Moves the tracks that go through a metamethod.
---@param tween Tween
function tweens.move_proxies(tween)
  each_track(tween, function(track)
    if track.sink.is_proxy then move(track) end
  end)
end

---@param tween Tween
local function read_starts(tween)
  each_track(tween, function(track)
    track.from = tweens.start_of(track, track.sink.read(tween.target, track.key)) or track.from
  end)
end

---@param tween Tween
local function move_all(tween)
  batch.begin(#tween.tracks)
  each_track(tween, move)
  batch.flush()
end

-- A track in a lane usually has, in one batch with all the others.
local function have_landed(tracks, at, ...)
  if not tracks[at] then return true end
  if tracks[at].landed ~= clock.frame then return false end
  return have_landed(tracks, at + 1)
end

---@param tween Tween
local function land_all(tween)
  batch.begin(#tween.tracks)
  each_track(tween, function(track)
    if track.landed ~= clock.frame then tweens.land(track) end
  end)
  batch.flush()
end

---@param tween Tween
local function end_delay(tween)
  local service, due = tween.service, tween.service.due
  tweens.protect(tween, read_starts)
  if not services.is_live(service) then return end
  local awake = service.instance.services.awake
  tween.start, tween.elapsed = awake and due, not awake and timer_heap.now(service.instance) - due
  service.due = false
  join_lanes(tween)
  if tween.loops > 0 then services.resume(service, due + tween.loops * tween.seconds, 0, service.frame) end
  if tween.seconds > 0 then tweens.protect(tween, move_all) end
end

---@param service Service
local function fire(service)
  local tween = service.tween
  if not sinks.exists(tween.target) or tween.patron and tween.patron.halted then return services.cancel(service) end
  if not tween.start then return end_delay(tween) end
  if not have_landed(tween.tracks, 1) then tweens.protect(tween, land_all) end
  if not services.is_live(service) then return end
  services.cancel(service, true)
  if service.fn ~= nothing then lifecycle.invoke(service.instance, "a tween's done", service.fn) end
end

---@param service Service
local function switch(service, awake)
  local tween, now = service.tween, timer_heap.now(service.instance)
  if awake and tween.elapsed then
    tween.start, tween.elapsed = now - tween.elapsed, false
    join_lanes(tween)
  elseif not awake and tween.start then
    tween.start, tween.elapsed = false, now - tween.start
    leave_lanes(tween)
  end
end

---@param service Service
local function stop(service)
  for _, track in ipairs(service.tween and service.tween.tracks or {}) do release(track) end
end

-- One whose `done` is lost to the edit goes on without it.
---@param service Service
local function relink(service, replace)
  local tween = service.tween
  local target = replace(tween.target)
  service.fn = replace(service.fn) or nothing
  if rawequal(target, tween.target) then return end
  if not target then return services.cancel(service) end
  stop(service)
  tween.target = target
  tweens.install(service, tween)
end

---@param service Service
local function weigh(service)
  local tween = service.tween
  return TWEEN_BYTES + TRACK_BYTES * (tween and #tween.tracks or 0), tween and tween.target
end

---@type ServiceKind
tweens.kind = { fire = fire, switch = switch, stop = stop, relink = relink, weigh = weigh }

return tweens
