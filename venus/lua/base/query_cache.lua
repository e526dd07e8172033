-- A cache of lookups that Python answers. Each is kept until `Store.revise` says otherwise, so that a script
-- which looks something up in every `Update` stays in compiled code, even while objects come and go elsewhere.
local python = require("venus.base.python")
local store = require("venus.base.store")

local find = string.find -- LuaJIT's own, which never polls.

local MOST, LONGEST_TEXT, BYTES_EACH = 50000, 200, 50
local NONE = {}

-- What is known for one request and one text.
---@class CachedQuery
---@field values table by subject
---@field revisions table by subject, when each was given
---@field global boolean whether a change anywhere may alter them

local query_cache = {}

---@type table<string, table<string, CachedQuery>>
local known, count = {}, 0

function query_cache.drop()
  known, count = {}, 0
end

local function weight(value)
  return type(value) == "string" and 1 + #value / BYTES_EACH or value == nil and 0 or 1
end

local function revision_of(kept, subject)
  return store.revision[kept.global and 0 or subject]
end

local function begin(request, subject, text)
  local global = type(subject) == "boolean" or find(text, "^/") ~= nil or find(text, "..", 1, true) ~= nil
  known[request] = known[request] or {}
  known[request][text], count = { values = {}, revisions = {}, global = global }, count + 4
  return known[request][text]
end

local function keep(request, subject, text, value)
  if count >= MOST then query_cache.drop() end
  local kept = (known[request] or NONE)[text] or begin(request, subject, text)
  count = count + weight(value) - weight(kept.values[subject])
  kept.values[subject] = value
  kept.revisions[subject] = revision_of(kept, subject)
end

---@param subject integer|boolean|nil a slot; whether a search of all objects is of the UI; or nil for the world
---@param ... string the request's text, if it has one
function query_cache.ask(request, subject, ...)
  local key, text = subject or false, ... or ""
  local kept = (known[request] or NONE)[text]
  if kept and kept.revisions[key] == revision_of(kept, key) then return kept.values[key] end
  local value
  if subject == nil then value = python.ask(request) else value = python.ask(request, subject, ...) end
  if #text <= LONGEST_TEXT then keep(request, key, text, value) end
  return value
end

return query_cache
