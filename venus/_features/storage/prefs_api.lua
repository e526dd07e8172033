-- The Prefs class.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local dry_run = require("venus.behaviors.dry_run")
local sandbox = require("venus.scripts.sandbox")
local types = require("venus.base.types")
local utf8 = require("venus.stdlib.utf8")
local wire = require("venus.base.wire")

local type = type

local LARGEST, DEEPEST = config.features.storage.largest, config.features.storage.deepest
local LEAST_SIZE = 3 -- Of any value in the file.
local SCALARS = { ["nil"] = true, boolean = true, number = true, string = true }

-- A copy of each mod's settings, whose size Python bounds. A table or a vector is kept as its bytes, in a list.
local by_mod = {}

local function fetch(mod)
  by_mod[mod] = dry_run.is_check() and {} or wire.decode(python.ask("storage.prefs_of", mod))
  return by_mod[mod]
end

-- Raises unless it is plain data. Gives what is left of `room`, which ends the walk of a huge value early.
local function check(value, depth, room)
  local kind = type(value)
  room = room - LEAST_SIZE - (kind == "string" and #value or 0)
  if room < 0 then blame.raise(("a mod's settings are limited to %d KB"):format(LARGEST / 1024)) end
  if kind == "string" then
    if not utf8.len(value) then blame.raise("a string in a setting must be UTF-8 text") end
  elseif kind == "table" then
    if depth == DEEPEST then
      blame.raise(("the table contains itself, or nests past the limit of %d levels"):format(DEEPEST))
    end
    for key, item in next, value do
      if type(key) == "string" then
        room = check(key, depth, room)
      elseif type(key) ~= "number" then
        blame.raise("a key in a setting must be a string or a number, got " .. types.describe(key))
      end
      room = check(item, depth + 1, room)
    end
  elseif not (SCALARS[kind] or types.FIELDS[types.name_of(value)]) then
    blame.raise(("a setting is plain data, and cannot hold %s"):format(types.describe(value)))
  end
  return room
end

local function change(mod, held, key, value)
  check(value, 0, check(key, 0, LARGEST))
  local bytes, old = wire.encode(value), held[key]
  if type(old) == "table" and old[1] == bytes or dry_run.is_on() then return end
  calls.prepare(false)
  if not SCALARS[type(value)] then value = { bytes } end
  local _, _, place = blame.call_site()
  python.ask("storage.set_pref", mod, key, bytes, place.file, place.line)
  held[key] = value
end

sandbox.publish_bound("Prefs", function(script)
  local mod = script.mod

  ---Settings that outlast the run, apart from any save. Each mod has its own.
  ---@class Prefs
  local Prefs = {}

  ---A copy of a setting, or `default` if it is not set.
  ---@param key string
  ---@param default any?
  ---@return any
  function Prefs.Get(key, default)
    expect.string(1, key)
    local value = (by_mod[mod] or fetch(mod))[key]
    if value == nil then return default end
    if type(value) == "table" then value = wire.decode(value[1]) end
    return value
  end

  ---Keeps a copy of a value, or removes the setting if that is nil. It is on disk by the end of the frame.
  ---@param key string
  ---@param value any a number, string, boolean, vector, quaternion or color, or a table of those
  function Prefs.Set(key, value)
    expect.string(1, key)
    local held = by_mod[mod] or fetch(mod)
    if not rawequal(held[key], value) then change(mod, held, key, value) end
  end

  return Prefs
end)
