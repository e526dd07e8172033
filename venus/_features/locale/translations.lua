-- A cache of what Python has translated, so that a text which is asked for in every frame stays in compiled code.
local calls = require("venus.limits.calls")
local config = require("venus.config")
local dry_run = require("venus.behaviors.dry_run")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local find, format, gsub, sub, rawget, type = string.find, string.format, string.gsub, string.sub, rawget, type
local format_quickly = python.quick("locale.format")

-- In bytes, of which a character has up to four.
local LONGEST_KEY, LONGEST_ARGUMENT = 4 * config.features.locale.longest_key, 4 * config.features.locale.longest_message
local MOST_BYTES, BYTES_EACH = math.min(2 ^ 21, config.limits.memory * 2 ^ 14), 80
-- As `_unpack` in `requests.py` reads them.
local SEPARATOR, NUMBER, TEXT, REPLACEMENT = "\255", "\255n%.17g", "\255s", "\u{FFFD}"

---@class Translation
---@field key string as Python is given it
---@field names string[] of the arguments that its messages may use
---@field places (integer|false)[] for each name that is a number, as in `{0}`, that number
---@field texts table<string, string> by the packed arguments

local translations = {}

---@type table<string, Translation>
local known, held, language = {}, 0, nil

function translations.forget()
  known, held, language = {}, 0, nil
end

function translations.language(...)
  language = language or python.ask("locale.language")
  return language
end

local function clean(text, longest, ...)
  if #text > longest then text = sub(text, 1, longest) end
  return find(text, SEPARATOR, 1, true) and gsub(text, SEPARATOR, REPLACEMENT) or text
end

local function learn(key)
  local entry = { key = clean(key, LONGEST_KEY), places = {}, texts = {} }
  entry.names = wire.decode(python.ask("locale.argument_names", entry.key))
  for i, name in ipairs(entry.names) do entry.places[i] = find(name, "^%d+$") and tonumber(name) or false end
  if held > MOST_BYTES then known, held = {}, 0 end
  known[key], held = entry, held + #key + BYTES_EACH * (4 + #entry.names)
  return entry
end

-- A value of any other type counts as missing.
local function pack(packed, entry, arguments, i, ...)
  local name, place = entry.names[i], entry.places[i]
  if not name then return packed end
  local value = rawget(arguments, name)
  if place and type(value) == "nil" then value = rawget(arguments, rawget(arguments, 0) and place or place + 1) end
  local kind = type(value)
  if kind == "number" then
    packed = packed .. SEPARATOR .. name .. format(NUMBER, value)
  elseif kind == "string" then
    packed = packed .. SEPARATOR .. name .. TEXT .. clean(value, LONGEST_ARGUMENT)
  elseif kind == "boolean" then
    packed = packed .. SEPARATOR .. name .. TEXT .. tostring(value)
  end
  return pack(packed, entry, arguments, i + 1)
end

local function fetch(entry, packed, ...)
  local request = entry.key .. packed
  local answer = #request <= python.LONGEST_TEXT and format_quickly(python.text(request))
    or python.ask("locale.format_long", request)
  local text = sub(answer, 2)
  -- A check finds each key in the script's text.
  if sub(answer, 1, 1) == "!" and not dry_run.is_check() then calls.warn(python.ask("locale.warning")) end
  if held > MOST_BYTES then known, held = {}, 0 end
  entry.texts[packed], held = text, held + #packed + #text + BYTES_EACH
  return text
end

---@param arguments table?
function translations.text(key, arguments, ...)
  local entry = known[key] or learn(key)
  local packed = arguments and pack("", entry, arguments, 1) or ""
  return entry.texts[packed] or fetch(entry, packed)
end

return translations
