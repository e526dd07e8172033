-- Times callbacks. It takes the place of `calls.protect` while it is on, so it costs nothing while it is off.
local aborts = require("venus.limits.aborts")
local calls = require("venus.limits.calls")
local collector = require("venus.limits.collector")
local python = require("venus.base.python")
local stack = require("venus.base.stack")

local protect, keep_pace = calls.protect, collector.keep_pace
-- A script can make up any number of event names.
local MOST_PER_SCRIPT = 100

local profile = { on = false }

local rows, by_path = {}, {}
-- By depth: the time of the callbacks that the one running there has set off.
local inner = {}

local function row_of(script, callback)
  local own = by_path[script.path] or { 0 }
  by_path[script.path] = own
  if not own[callback] and own[1] >= MOST_PER_SCRIPT then callback = "all else" end
  if not own[callback] then
    own[callback] = { mod = script.mod, script = script.path, callback = callback, seconds = 0, calls = 0 }
    own[1], rows[#rows + 1] = own[1] + 1, own[callback]
  end
  return own[callback]
end

function profile.count(script, callback, count)
  local row = row_of(script, callback)
  row.calls = row.calls + count
end

local function timed(script, callback, fn, instance, ...)
  local depth, row = stack.depth + 1, row_of(script, callback or "file scope")
  -- A phase's loop has no instance, and counts its calls itself.
  if instance or fn and not callback then row.calls = row.calls + 1 end
  inner[depth] = 0
  local began = python.ask("stopwatch")
  local fault, result = protect(script, callback, fn, instance, ...)
  local seconds = python.ask("stopwatch", depth == 1 and began) - began
  row.seconds, inner[depth - 1] = row.seconds + seconds - inner[depth], (inner[depth - 1] or 0) + seconds
  return fault, result
end

local function timed_collection()
  local began = python.ask("stopwatch")
  keep_pace()
  python.ask("stopwatch", began, "garbage")
end

function profile.switch(on)
  if on then rows, by_path = {}, {} end
  profile.on, calls.protect = on, on and timed or protect
  collector.keep_pace = on and timed_collection or keep_pace
  aborts.watch(on and row_of or nil)
  jit.flush() -- Each trace that has the other one built in would now fail its guard.
end

function profile.rows()
  local list = {}
  for i, row in ipairs(rows) do
    list[i] = {
      mod = row.mod, script = row.script, callback = row.callback, seconds = row.seconds, calls = row.calls,
      uncompiled = aborts.verdict(row),
    }
  end
  return list
end

return profile
