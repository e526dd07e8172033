-- `Behavior:Ask` and `Behavior:Handle`, and what a handler may call of Net.
local asks = require("venus.features.network.requests.asks")
local behavior = require("venus.api.behavior")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local handlers = require("venus.features.network.requests.handlers")
local options = require("venus.base.options")
local services = require("venus.behaviors.services")
local transaction = require("venus.base.transaction")

local LONGEST_NAME = 200
local check_options = options.checker(3, { "durable" })

local function check_name(position, name)
  expect.string(position, name)
  if #name > LONGEST_NAME then blame.raise(("a request's name is limited to %d bytes"):format(LONGEST_NAME)) end
end

---@class Behavior
local Behavior = behavior.methods

---Has the server run an object's handler, once. `fn(self, result, error)` comes at the start of a later frame.
---@param object Object
---@param name string
---@param arguments any[]? plain data, vectors and shared objects
---@param fn fun(self: table, result: any, error: string?)
---@return ServiceHandle
function Behavior:Ask(object, name, arguments, fn)
  local instance = behavior.instance_of(self)
  expect.object(1, object)
  check_name(2, name)
  if type(arguments) ~= "table" and type(arguments) ~= "nil" then expect.wrong(3, "a list of arguments", arguments) end
  expect.callback(4, fn)
  return behavior.can_start(instance, false) and asks.start(instance, object, name, arguments, fn) or services.STALE
end

---Answers the requests of that name with `fn(self, player, ...)`, as a transaction. It replaces an earlier handler.
---@param name string
---@param fn fun(self: table, player: integer, ...: any): any
---@param settings { durable: boolean? }? in a room, a durable answer waits until its commit is on disk
---@return ServiceHandle
function Behavior:Handle(name, fn, settings)
  local instance = behavior.instance_of(self)
  check_name(1, name)
  expect.callback(2, fn)
  local durable = rawget(check_options(settings), "durable")
  if type(durable) ~= "nil" and type(durable) ~= "boolean" then blame.raise("durable must be true or false") end
  return behavior.can_start(instance, false) and handlers.start(instance, name, fn, durable) or services.STALE
end

classes.effects[Behavior.Ask], classes.effects[Behavior.Handle] = "acts", "acts"

local function open_transaction()
  return transaction.open or blame.raise("it is only for a handler; see behavior:Handle")
end

---@class Net
local Net = require("venus.features.network.sharing.api")

---Ends the running handler and undoes its changes. No `pcall` can catch that.
---@param reason string the asker's `error`
function Net.Reject(reason)
  expect.string(1, reason)
  open_transaction().reject(reason)
end

---Calls `fn(self)` once the running handler has committed, for the changes that it could not undo.
---@param fn fun(self: table)
function Net.OnCommit(fn)
  expect.callback(1, fn)
  open_transaction().on_commit(fn)
end

transaction.aware[Net.Reject], transaction.aware[Net.OnCommit] = true, true
