-- Events from the server to its clients. One travels as its name and then its arguments.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local role = require("venus.features.network.sharing.role")
local transaction = require("venus.base.transaction")
local values = require("venus.features.network.sharing.values")

local MOST_ARGUMENTS = 200

local events = {}

local function objection(name, count)
  if type(name) ~= "string" then return "an event has no name" end
  if string.sub(name, 1, 6) == "venus:" then return 'only the engine emits events whose names start with "venus:"' end
  if count > MOST_ARGUMENTS then return ("an event is limited to %d arguments"):format(MOST_ARGUMENTS) end
end

-- Gives whether the bytes were good.
function events.hear(bytes)
  local ok, list, count = values.decode_all(bytes)
  if not ok or objection(list[1], count - 1) then return false end
  hooks.emit(unpack(list, 1, count))
  return true
end

-- Gives the bytes, or raises at the script's line.
function events.encode(name, ...)
  local bytes, why = nil, objection(name, select("#", ...))
  if not why then bytes, why = values.encode_all(false, name, ...) end
  if not bytes then blame.raise(why) end
  return bytes
end

-- Offline it goes through bytes too, so that what works alone works online.
---@param player integer? nil for everyone
function events.send(player, bytes)
  if role.name == "server" then
    if player ~= 0 then python.ask("network.send_event", player or 0, bytes) end
  elseif (player or 1) == 1 then
    calls.prepare(true)
    events.hear(bytes)
  end
end

function events.emit(player, name, ...)
  if role.name == "client" then return end
  local bytes = events.encode(name, ...)
  if transaction.open then transaction.open.defer(events.send, player, bytes) else events.send(player, bytes) end
end

return events
