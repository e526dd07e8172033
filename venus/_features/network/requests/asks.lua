-- This end's requests, from `Ask` to the answer. One is made even if its service ends; only the answer is then dropped.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local expect = require("venus.base.expect")
local lifecycle = require("venus.behaviors.lifecycle")
local outcomes = require("venus.features.network.requests.outcomes")
local python = require("venus.base.python")
local role = require("venus.features.network.sharing.role")
local services = require("venus.behaviors.services")
local types = require("venus.base.types")
local values = require("venus.features.network.sharing.values")

local KEY, MOST_PER_SCRIPT, RECORD_BYTES = types.KEY, 32, 400
-- A client's message, less its kind and the rest of its head.
local LARGEST = 16384 - 14

---@class Ask
---@field handle ffi.cdata* its service's
---@field script string the asker's name
---@field target ffi.cdata*
---@field name string
---@field arguments string
---@field player integer? on a server, the one whom it is made for
---@field number integer? once it is on its way to a server
---@field outcome string?
---@field awaits_room boolean? a server's own, if it is durable

---@class Service
---@field ask Ask?

local asks = {}

---@type Ask[]
local pending = {}
---@type table<integer, Ask>
local by_number = {}
local counts = {} -- By script.

local function add(ask)
  local service = services.all[ask.handle[KEY]]
  if service then service.ask = ask end
  pending[#pending + 1], counts[ask.script] = ask, (counts[ask.script] or 0) + 1
end

-- A player's object asks for that player, as it does offline, unless the player's client makes the same request.
---@param instance Instance
local function player_for(instance)
  local owner, run_on = role.acts_for(instance), instance.group.script.run_on
  if owner == 0 then return nil end
  if run_on == "server" or not (run_on or python.ask("network.is_predicted", instance.slot)) then return owner end
  calls.warn("this script runs on its owner's client too, so both ends ask, and the server as player 0; "
    .. "put the call under `if Net.IsMine(self.object)`")
end

-- Gives the handle.
---@param instance Instance
function asks.start(instance, target, name, arguments, fn)
  local script = instance.group.script
  if (counts[script.name] or 0) >= MOST_PER_SCRIPT then
    blame.raise(("%s has %d requests outstanding, which is the limit"):format(script.path, MOST_PER_SCRIPT))
  end
  local bytes, why = values.encode_all(true, expect.arguments(3, arguments))
  if not bytes then blame.raise(why) end
  if #name + #bytes > LARGEST then blame.raise("it is over the limit of 16 KB that can be sent") end
  local number = python.ask("network.ask", target[KEY], name, bytes)
  local handle = services.start(instance, "ask", fn).handle
  add({
    handle = handle, script = script.name, target = target, name = name, arguments = bytes, number = number,
    player = player_for(instance),
  })
  if number then by_number[number] = pending[#pending] end
  return handle
end

function asks.answered(number, outcome)
  local ask = by_number[number]
  if ask then ask.outcome, by_number[number] = outcome, nil end
end

-- The outcome is read as a part of the callback, since it may run into the memory limit.
local function answer(fn, self, outcome)
  fn(self, outcomes.read(outcome))
end

---@param ask Ask
local function deliver(ask)
  local service = services.all[ask.handle[KEY]]
  local instance = service and service.instance
  local script = instance and instance.group.script
  if service and not (instance.services.awake or script.halted) then return end
  counts[ask.script], ask.is_over = counts[ask.script] > 1 and counts[ask.script] - 1 or nil, true
  if not service then return end
  services.cancel(service, true)
  if script.halted then return end
  local label = ('the answer of "%s"'):format(ask.name)
  if config.trace then lifecycle.announce(instance, label) end
  local fault = calls.protect(script, label, service.fn, instance, answer, service.fn, instance.self, ask.outcome)
  if fault then lifecycle.fault(instance, label, fault) end
end

-- Serves those that this end is to answer, as `player`, and delivers what has been answered.
function asks.settle(player, is_unwritten)
  local is_held = false
  for i = 1, #pending do
    local ask = pending[i]
    if not is_unwritten then ask.awaits_room = nil end
    if not (ask.outcome or ask.number) then
      local serve = require("venus.features.network.requests.serving")
      ask.outcome = outcomes.FAILED -- Ctrl-C must not have it run again.
      local outcome, is_durable = serve(ask.player or player, ask.target[KEY], ask.name, ask.arguments, ask.script)
      ask.outcome, ask.awaits_room = outcome, is_durable and python.ask("network.await_room")
    end
    is_held = is_held or ask.awaits_room
    if ask.outcome and not (ask.is_over or is_held) then deliver(ask) end
  end
  local left, is_due = {}, false
  for _, ask in ipairs(pending) do
    if not ask.is_over then left[#left + 1], is_due = ask, is_due or ask.outcome or not ask.number end
  end
  pending = left
  if not is_due then python.ask("network.rest_asks") end
end

services.kinds.ask = {
  restore = function() end,
  weigh = function(service)
    return RECORD_BYTES + (service.ask and #service.ask.arguments + #(service.ask.outcome or "") or 0)
  end,
}

---@type Part
asks.saver = {
  shape = {
    ["asks?"] = { {
      handle = "ServiceHandle", script = "string", target = "GameObject|UIObject", name = "string",
      arguments = "string", ["player?"] = "number", ["outcome?"] = "string",
    } },
  },
}

function asks.saver.save(record)
  local list = {}
  for _, ask in ipairs(pending) do
    -- One that has gone to a server must not run again in the game that loads this.
    list[#list + 1] = not ask.is_over and {
      handle = ask.handle, script = ask.script, target = ask.target, name = ask.name, arguments = ask.arguments,
      player = ask.player, outcome = ask.outcome or ask.number and outcomes.FAILED or nil,
    } or nil
  end
  record.asks = list[1] and list or nil
end

function asks.saver.load(record)
  for _, ask in ipairs(record.asks or {}) do add(ask) end
  if pending[1] then python.ask("network.wake_asks") end
end

return asks
