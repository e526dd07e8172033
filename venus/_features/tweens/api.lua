-- `Behavior:Tween`, and the checks of its arguments.
local behavior = require("venus.api.behavior")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local config = require("venus.config")
local eases = require("venus.features.tweens.eases")
local expect = require("venus.base.expect")
local forms = require("venus.features.tweens.forms")
local key_order = require("venus.base.key_order")
local options = require("venus.base.options")
local paths = require("venus.features.tweens.paths")
local services = require("venus.behaviors.services")
local sinks = require("venus.features.tweens.sinks")
local SLACK = require("venus.behaviors.timer_heap").SLACK
local tweens = require("venus.features.tweens.tweens")
local types = require("venus.base.types")

local check_options = options.checker(4, { "ease", "delay", "loops", "yoyo", "done" })
local MOVABLE, LONGEST_QUOTE = "a number, a vector, a Color or a Quaternion", 80

local function option(given, name, kind, noun, default)
  local value = rawget(given, name)
  if type(value) == "nil" then return default end
  if type(value) ~= kind then blame.raise(("%s must be %s, got %s"):format(name, noun, types.describe(value))) end
  return value
end

local function check_time(subject, seconds)
  if not (seconds >= 0 and seconds <= tweens.LONGEST) then
    blame.raise(("%s must be from 0 to %g seconds, got %s"):format(subject, tweens.LONGEST, seconds))
  end
  return seconds < SLACK and 0 or seconds
end

---@return Tween
local function read_timing(seconds, given)
  local ease = option(given, "ease", "string", "a name", "linear")
  local loops = option(given, "loops", "number", "a number", 1)
  local yoyo = option(given, "yoyo", "boolean", "true or false", false)
  if not eases[ease] then blame.raise("there is no ease " .. options.not_among(ease, config.features.tweens.eases)) end
  if not (loops >= 0 and loops % 1 == 0) then
    blame.raise(("loops must be a whole number of passes, or 0 for ever; got %s"):format(loops))
  end
  seconds = check_time("argument 3", seconds)
  if loops == 0 and seconds == 0 then blame.raise("a tween that loops for ever must take some time") end
  check_time("all its passes together", loops * seconds)
  return { ease = ease, loops = loops, seconds = seconds, yoyo = yoyo }
end

local function quoted(key)
  return type(key) == "string" and '"' .. key:sub(1, LONGEST_QUOTE) .. '"' or ("[%s]"):format(key)
end

local function is_movable(value)
  return sinks.in_tables[types.name_of(value) or type(value)]
end

local function refuse_key(subject, key, fields, fits)
  local known = {}
  for name, value in next, fields do
    if type(name) == "string" and #name <= LONGEST_QUOTE and #known < tweens.MOST_GOALS and fits(value) then
      known[#known + 1] = name
    end
  end
  table.sort(known)
  local name = type(key) == "string" and known[1] and options.not_among(key, known) or quoted(key)
  blame.raise(("%s has no field %s"):format(subject, name))
end

-- Gives the sink and the value that the key has now.
local function find_in_table(target, key)
  local meta = debug.getmetatable(target)
  local is_proxy = type(rawget(target, key)) == "nil" and meta ~= nil and rawget(meta, "__newindex") ~= nil
  calls.enter() -- A task cannot wait in an `__index` here.
  local value = target[key]
  calls.leave()
  if type(value) == "nil" then refuse_key("the table", key, target, is_movable) end
  local found = is_movable(value)
    or blame.raise(("the table's %s is %s, and a tween moves %s"):format(quoted(key), types.describe(value), MOVABLE))
  return found[is_proxy], value
end

local function find_in_handle(target, key)
  local fields = sinks.of(target)
  if fields[key] == nil then refuse_key(types.describe(target), key, fields, function(sink) return sink end) end
  local sink = fields[key] or blame.raise(("%s cannot be tweened, since it is not %s"):format(quoted(key), MOVABLE))
  local value = sink.read(target, key)
  if type(value) == "nil" and sinks.exists(target) then
    blame.raise(("%s has no value to start from; set it first"):format(quoted(key)))
  end
  return sink, value
end

-- It has no `from` if the target is stale.
---@return Track
local function read_track(target, key, goal)
  local sink, value = (type(target) == "table" and find_in_table or find_in_handle)(target, key)
  local path, to, problem = paths.line, forms.read(sink.form, goal)
  if sink.form == forms.all.Quaternion then
    path = to and paths.arc or paths.angles
    if not to and forms.all.Vector3.split(goal) then to, problem = forms.read(forms.all.Vector3, goal) end
    if not to and types.name_of(goal) == "Quaternion" then problem = "a rotation, got " .. tostring(goal) end
  end
  if not to then blame.raise(("the goal for %s must be %s"):format(quoted(key), problem)) end
  local track = { key = key, sink = sink, path = path, from = false, to = to, lane = false, at = 0 }
  if type(value) == "nil" then return track end
  track.from, problem = tweens.start_of(track, value)
  return track.from and track or blame.raise(("%s must be %s"):format(quoted(key), problem))
end

local function read_tracks(target, goals)
  local count, tracks = 0, {}
  for key in next, goals do
    count = count + 1
    if count > tweens.MOST_GOALS then blame.raise(("a tween is limited to %d goals"):format(tweens.MOST_GOALS)) end
    if type(key) ~= "string" and (type(key) ~= "number" or type(target) ~= "table" or key * 0 ~= 0) then
      blame.raise(("goals go by name, as in {position = ...}; got %s as a key"):format(types.describe(key)))
    end
  end
  for i, key in ipairs(key_order.keys(goals, 0)) do tracks[i] = read_track(target, key, rawget(goals, key)) end
  return tracks
end

---How a tween moves.
---@class TweenOptions
---@field ease EaseName? `linear` by default
---@field delay number? Seconds before it starts
---@field loops integer? How many passes it makes: 1 by default, and 0 for ever
---@field yoyo boolean? Whether every second pass runs backwards
---@field done fun(self: table)? Runs only if it finishes

---@class Behavior
local Behavior = behavior.methods

---Moves numbers, vectors, colors and rotations from where they are. It takes those fields from any older tween.
---@param target any an object, a component or a table
---@param goals table local values, under the names that YAML has for them
---@param seconds number of one pass
---@param given TweenOptions?
---@return ServiceHandle
function Behavior:Tween(target, goals, seconds, given)
  behavior.instance_of(self)
  if type(target) ~= "table" and not sinks.of(target) or expect.class_of(target) then
    expect.wrong(1, "an object, a component or a table of your own", target)
  end
  if type(goals) ~= "table" then expect.wrong(2, "a table of goals", goals) end
  expect.finite(3, seconds)
  given = check_options(given)
  local tween, done = read_timing(seconds, given), option(given, "done", "function", "a function")
  blame.note_callback(done)
  local delay = check_time("delay", option(given, "delay", "number", "a number", 0))
  tween.target, tween.tracks = target, read_tracks(target, goals)
  local instance = behavior.instance_of(self)
  if not (behavior.can_start(instance, false) and sinks.exists(target)) then return services.STALE end
  return tweens.start(instance, tween, delay, done).handle
end

classes.effects[Behavior.Tween] = "acts"
