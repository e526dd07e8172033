-- A handler's transaction: what it has changed, and what waits for its commit. One is open at a time.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local game_object = require("venus.api.game_object")
local HAS_MODS = require("venus.base.meter").IS_ON
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local Snapshot = require("venus.features.network.requests.snapshot")
local store = require("venus.base.store")
local transaction = require("venus.base.transaction")

local MOST_DEFERRED, LONGEST_REASON = 10000, 1024

---@class Changes
---@field instance Instance the handler's
---@field tables Snapshot
---@field surroundings Snapshot? the file-scope tables that it can reach, which may be parts of a `self`
---@field transforms table<integer, number[]> by slot
---@field components table<string, table<integer, true>>? the rows that Python has copied, by type
---@field values table<function, table> by setter and then by handle
---@field deferred { fn: function, count: integer }[] each with its arguments
---@field rejection string?

---@type Changes?
local changes = nil

---@type Transaction
local open = {}

function open.intercept(fn, ...)
  blame.raise_plain(blame.members[fn].name
    .. ": a handler cannot do this, since it could not be undone; do it in Net.OnCommit(function() ... end)")
end

function open.defer(fn, ...)
  if #changes.deferred == MOST_DEFERRED then
    blame.raise(("a handler is limited to %d events and calls of Net.OnCommit"):format(MOST_DEFERRED))
  end
  if HAS_MODS then fn = origin.vouch(changes.instance, fn) end
  changes.deferred[#changes.deferred + 1] = { fn = fn, count = select("#", ...), ... }
end

function open.on_commit(fn, ...)
  open.defer(fn, changes.instance.self)
end

function open.reject(reason, ...)
  changes.rejection = changes.rejection or reason:sub(1, LONGEST_REASON)
  calls.cut_all("the request is rejected")
  calls.poll()
end

function open.keep_table(t, ...)
  changes.tables:add(t)
  if changes.surroundings then changes.surroundings:follow() end
end

function open.keep_transform(slot, ...)
  if changes.transforms[slot] then return end
  local p, q, s = store.position[slot], store.rotation[slot], store.scale[slot]
  changes.transforms[slot] = { p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z, store.stamp[slot], store.epoch }
end

function open.keep_component(kind, row, ...)
  changes.components = changes.components or {}
  local rows = changes.components[kind] or {}
  if row == 0 or rows[row] then return end
  python.ask("network.keep_component", kind, row)
  changes.components[kind], rows[row] = rows, true
end

function open.keep_value(handle, get, set, ...)
  local values = changes.values[set] or {}
  if type(values[handle]) == "nil" then changes.values[set], values[handle] = values, get(handle) end
end

local undo = {}

---@param instance Instance
---@return Changes
function undo.begin(instance)
  changes = { instance = instance, tables = Snapshot.new(), transforms = {}, values = {}, deferred = {} }
  transaction.open = open
  return changes
end

-- What `GetSelf` gave before the handler began may be anywhere in its reach.
function undo.keep_reach(fn, self)
  changes.surroundings = Snapshot.new(changes.tables)
  changes.tables:add(fn)
  open.keep_table(self)
end

local function put_transform(slot, old)
  local p, q, s = store.position[slot], store.rotation[slot], store.scale[slot]
  p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z = unpack(old, 1, 10)
  game_object.touch(slot)
  -- Nothing has read the stamps meanwhile, so nothing need hear of a move.
  if store.epoch == old[12] then store.stamp[slot] = old[11] end
end

function undo.finish(commits)
  local made = changes
  changes, transaction.open = nil, false
  if not commits then
    -- One that was freed for its memory would get that back.
    if not made.instance.group.script.freed then
      made.tables:restore()
      if made.surroundings then made.surroundings:restore_selves() end
    end
    for slot, old in pairs(made.transforms) do put_transform(slot, old) end
    for set, values in pairs(made.values) do
      for handle, value in pairs(values) do set(handle, value) end
    end
  end
  made.tables, made.surroundings = nil, nil
  if made.components then python.ask("network.release_components", commits) end
end

return undo
