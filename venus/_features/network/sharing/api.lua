-- The Net class. The other parts of multiplayer add their members to the table that this gives.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local role = require("venus.features.network.sharing.role")
local transaction = require("venus.base.transaction")
local wire = require("venus.base.wire")

local LONGEST_REASON, results = 200, python.results
local is_mine, own_player = python.quick("network.is_mine"), python.quick("network.own_player")
local players, character = python.quick("network.players"), python.quick("network.character")

local function expect_player(player)
  expect.finite(1, player)
  if player < 0 or player % 1 ~= 0 then blame.raise("argument 1 must be a player's number, got " .. player) end
end

local function emit(player, name, ...)
  return require("venus.features.network.sharing.events").emit(player, name, ...)
end

---[Multiplayer](multiplayer.md). Offline, a game is its own server and player 1.
---@class Net
local Net = {}

---Whether this end decides: true on a server and offline, and false on a client.
---@return boolean
function Net.IsServer()
  return role.name ~= "client"
end

---Whether an object's behaviors run at this end. On a client, those of a copy do not, unless it is predicted there.
---@param object Object
---@return boolean
function Net.IsSimulated(object, ...)
  local slot = expect.object(1, object)
  return slot ~= 0 and role.simulates(slot)
end

---Whether this end's player owns an object. A server has those that no player owns. A local object is always one's own.
---@param object Object
---@return boolean
function Net.IsMine(object, ...)
  local slot = expect.object(1, object)
  if slot == 0 or role.name == "offline" then return slot ~= 0 end
  is_mine(slot)
  return results[1] ~= 0
end

---This end's player: 1 offline, and 0 on a server.
---@return integer
function Net.GetPlayer(...)
  if role.name == "offline" then return 1 end
  own_player()
  return results[1]
end

---The numbers of the players who are in the game, rising.
---@return integer[]
function Net.GetPlayers(...)
  return (wire.slots(players()))
end

---The oldest object that a player owns, or nil.
---@param player integer
---@return GameObject?
function Net.GetCharacter(player, ...)
  expect_player(player)
  character(player)
  return (objects.handle(results[1]))
end

---Has a player leave, and tells its client why. It does nothing on a client or offline.
---@param player integer
---@param reason string?
function Net.Kick(player, reason)
  expect_player(player)
  if type(reason) ~= "nil" then expect.string(2, reason) end
  if role.name == "server" then python.ask("network.kick", player, string.sub(reason or "", 1, LONGEST_REASON)) end
end

---Emits an event on every client, after the changes that came before it. Offline it is heard at once. A client's
---call does nothing.
---@param name string
---@param ... any plain data, vectors and networked objects, which arrive as copies
function Net.Emit(name, ...)
  expect.string(1, name)
  emit(nil, name, ...)
  calls.checkpoint()
end

---Like `Emit`, for one player's client.
---@param player integer
---@param name string
---@param ... any
function Net.EmitTo(player, name, ...)
  expect_player(player)
  expect.string(2, name)
  emit(player, name, ...)
  calls.checkpoint()
end

transaction.aware[Net.Emit], transaction.aware[Net.EmitTo] = true, true

classes.declare({ name = "Net", statics = Net })

local _, _, statics = component.extend("networked")

function statics.Detach()
  blame.raise("an object is networked for life; destroy it instead")
end

return Net
