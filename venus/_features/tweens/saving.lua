-- A tween, to and from a save.
local eases = require("venus.features.tweens.eases")
local forms = require("venus.features.tweens.forms")
local need = require("venus.saving.reader").need
local paths = require("venus.features.tweens.paths")
local records = require("venus.saving.records")
local services = require("venus.behaviors.services")
local sinks = require("venus.features.tweens.sinks")
local SLACK = require("venus.behaviors.timer_heap").SLACK
local tweens = require("venus.features.tweens.tweens")

local SHAPE = {
  target = "any", seconds = "number", loops = "number", yoyo = "boolean", ease = "string", ["start?"] = "number",
  ["elapsed?"] = "number",
  tracks = { {
    key = "string|number", from = { "number" }, to = { "number" }, ["angles?"] = "boolean", ["type?"] = "string",
    ["proxy?"] = "boolean",
  } },
}

local saving = {}

---@param service Service
function saving.save(service)
  local tween, tracks = service.tween, {}
  for i, track in ipairs(tween.tracks) do
    tracks[i] = {
      key = track.key, from = track.from, to = track.to, angles = track.path == paths.angles or nil,
      type = track.sink.name, proxy = track.sink.is_proxy,
    }
  end
  return {
    target = tween.target, seconds = tween.seconds, loops = tween.loops, yoyo = tween.yoyo, ease = tween.ease,
    start = tween.start or nil, elapsed = tween.elapsed or nil, tracks = tracks,
  }
end

local function is_unit(q)
  return math.abs(q[1] * q[1] + q[2] * q[2] + q[3] * q[3] + q[4] * q[4] - 1) < 1e-3
end

-- Nil if its field is gone, as one of a host's component may be.
---@return Track?
local function track_of(target, saved)
  local sink
  if type(target) == "table" then
    sink = need(sinks.in_tables[saved.type], "a tween moves no kind of value")[saved.proxy or false]
  else
    sink = (sinks.of(target) or {})[saved.key]
  end
  if not sink then return nil end
  local path = sink.form ~= forms.all.Quaternion and paths.line or saved.angles and paths.angles or paths.arc
  need(forms.is_sound(saved.from) and forms.is_sound(saved.to), "a tween's values are wrong")
  need(path ~= paths.arc or is_unit(saved.from) and is_unit(saved.to), "a tween's rotation is none")
  return { key = saved.key, sink = sink, path = path, from = saved.from, to = saved.to, lane = false, at = 0 }
end

---@param service Service
function saving.restore(service, record)
  local tween = records.check(record.state, SHAPE, "a tween")
  local saved, seen, loops = tween.tracks, {}, tween.loops
  need(eases[tween.ease] and loops >= 0 and loops % 1 == 0 and #saved <= tweens.MOST_GOALS, "a tween is wrong")
  need(tween.seconds >= SLACK or tween.seconds == 0 and loops > 0, "a tween's time is wrong")
  need(tween.seconds * loops <= tweens.LONGEST, "a tween's time is wrong")
  tween.tracks, tween.start, tween.elapsed = {}, tween.start or false, tween.elapsed or false
  for _, each in ipairs(saved) do
    need(not seen[each.key], "a tween has a field twice")
    tween.tracks[#tween.tracks + 1], seen[each.key] = track_of(tween.target, each), true
  end
  local is_target = type(tween.target) == "table" or sinks.of(tween.target)
  if not is_target or saved[1] and not tween.tracks[1] then return services.cancel(service) end
  tweens.install(service, tween)
  if record.due or record.remaining then services.resume(service, record.due, record.remaining, record.frame or 0) end
end

return saving
