-- The Locale class.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local config = require("venus.config")
local dry_run = require("venus.behaviors.dry_run")
local expect = require("venus.base.expect")
local hooks = require("venus.base.hooks")
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local translations = require("venus.features.locale.translations")
local wire = require("venus.base.wire")

local get_language, get_text, type = translations.language, translations.text, type

local CHANGED, LONGEST_QUOTE = config.features.locale.changed, 1024

---The player's language, and the messages in `locale/`.
---@class Locale
local Locale = {}

---The language's code.
---@return string
function Locale.Get(...)
  return (get_language())
end

---The codes of the game's own language and of those that have a file, in alphabetical order.
---@return string[]
function Locale.List()
  return (wire.decode(python.ask("locale.languages")))
end

---A message in the player's language. A key that is missing shows itself, with one warning.
---@param key MessageKey
---@param arguments table<string|integer, string|number|boolean>? the values for its `{name}`s
---@return string
function Locale.Text(key, arguments, ...)
  expect.string(1, key)
  if type(arguments) ~= "table" and type(arguments) ~= "nil" then
    expect.wrong(2, "a table, as in {n = 3}", arguments)
  end
  return (get_text(key, arguments))
end

local function statics_for(mod)
  ---@class Locale
  local Own = {}

  ---Changes the language at once, and keeps it with the player's settings. Emits `venus:language_changed`.
  ---@param language LanguageName
  function Own.Set(language)
    expect.string(1, language)
    if dry_run.is_on() then return end
    calls.prepare(true)
    local before, place = get_language(), blame.caller()
    calls.warn(python.ask("locale.choose", language:sub(1, LONGEST_QUOTE), origin.mod(mod), place.file, place.line))
    if get_language() ~= before then hooks.announce(CHANGED, get_language()) end
    calls.checkpoint()
  end

  return Own
end

classes.publish({ name = "Locale", statics = Locale, statics_for = statics_for })
