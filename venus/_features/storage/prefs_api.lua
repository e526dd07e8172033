-- The Prefs class.
local births = require("venus.base.births")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local config = require("venus.config")
local expect = require("venus.base.expect")
local GAME = require("venus.base.names").GAME
local origin = require("venus.base.origin")
local plain_data = require("venus.features.storage.plain_data")
local python = require("venus.base.python")
local dry_run = require("venus.behaviors.dry_run")
local sandbox = require("venus.scripts.sandbox")
local wire = require("venus.base.wire")

local sub, type = string.sub, type

local OF_GAME = GAME .. ":"
local LARGEST, SCALARS = config.features.storage.largest, plain_data.SCALARS
local check = plain_data.checker("a setting", ("a mod's settings are limited to %d KB"):format(LARGEST / 1024))

-- A copy of each mod's settings, whose size Python bounds. A table or a vector is kept as its bytes, in a list.
local by_mod = {}

local function fetch(mod)
  by_mod[mod] = dry_run.is_check() and {} or wire.decode(python.ask("storage.prefs_of", mod))
  return by_mod[mod]
end

local function change(mod, held, key, value)
  check(value, 0, check(key, 0, LARGEST))
  local bytes, old = wire.encode(value), held[key]
  if type(old) == "table" and old[1] == bytes or dry_run.is_on() then return end
  calls.prepare(false)
  if not SCALARS[type(value)] then value = { bytes } end
  local place = blame.caller()
  python.ask("storage.set_pref", mod, origin.mod(mod), key, bytes, place.file, place.line)
  held[key] = value
end

sandbox.publish_bound("Prefs", function(script)
  local mod = script.mod

  ---Settings that outlast the run, apart from any save. Each mod has its own.
  ---@class Prefs
  local Prefs = {}

  ---A copy of a setting, or `default` if it is not set.
  ---@param key string with `game:` before it, one of the game's
  ---@param default any?
  ---@return any
  function Prefs.Get(key, default)
    expect.string(1, key)
    local value = (by_mod[mod] or fetch(mod))[key]
    if value == nil and sub(key, 1, #OF_GAME) == OF_GAME then
      value = (by_mod[GAME] or fetch(GAME))[sub(key, #OF_GAME + 1)]
    end
    if value == nil and births.open then births.note("Prefs.Get", key, {}) end
    if value == nil then return default end
    if type(value) == "table" then value = wire.decode(value[1]) end
    if births.open then births.note("Prefs.Get", key, { value }) end
    return value
  end

  classes.effects[Prefs.Get] = "recalls"

  ---Keeps a copy of a value, or removes the setting if that is nil. It is written at the end of the frame.
  ---@param key string
  ---@param value any a number, string, boolean, vector, quaternion or color, or a table of those
  function Prefs.Set(key, value)
    expect.string(1, key)
    local held = by_mod[mod] or fetch(mod)
    if not rawequal(held[key], value) then change(mod, held, key, value) end
  end

  return Prefs
end)

-- For when Python has changed one.
return function(mod)
  by_mod[mod] = nil
end
