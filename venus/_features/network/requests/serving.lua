-- Runs one request: finds its handler, asks the host's leave, and commits or undoes what the handler does.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local handlers = require("venus.features.network.requests.handlers")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local origin = require("venus.base.origin")
local outcomes = require("venus.features.network.requests.outcomes")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local undo = require("venus.features.network.requests.undo")
local values = require("venus.features.network.sharing.values")
local wire = require("venus.base.wire")

---@class Request
---@field player integer
---@field bytes string its arguments
---@field asker string? its script's name, unless a client has asked

---@param request Request
local function arguments_of(request)
  local function slot_in_sight(id) return python.ask("network.slot_in_sight", request.player, id) end
  return values.decode_all(request.bytes, true, not request.asker and slot_in_sight or nil)
end

-- Gives the outcome, unless the request may go on.
local function objection(request, slot, name)
  if not python.ask("network.has_authorize") then return nil end
  local ok, arguments, count = arguments_of(request)
  local copy = ok and wire.try_encode_all(objects.handle(slot), unpack(arguments, 1, count))
  local is_allowed = copy and python.ask("network.authorize", request.player, name, copy)
  if not is_allowed then return copy and is_allowed == false and outcomes.FORBIDDEN or outcomes.FAILED end
end

-- All of it is the script's callback, since any part may run into a limit.
local function handle(fn, self, request)
  undo.keep_reach(fn, self)
  local ok, arguments, count = arguments_of(request)
  if not ok then blame.raise_plain("the request is damaged: " .. arguments) end
  local outcome, why = outcomes.of_result((fn(self, request.player, unpack(arguments, 1, count))))
  return outcome or blame.raise_plain("its result cannot be sent: " .. why)
end

-- Gives the outcome, and whether it has committed.
---@param handler Service
local function transact(handler, request)
  local instance, fn, label = handler.instance, handler.fn, ('the "%s" handler'):format(handler.answers)
  local script = instance.group.script
  if config.trace then lifecycle.announce(instance, label) end
  local changes = undo.begin(instance)
  local ran, fault, outcome = pcall(calls.protect, script, label, fn, instance, handle, fn, instance.self, request)
  local commits = ran and outcome and not (fault or script.halted or changes.rejection) or false
  undo.finish(commits)
  if not ran then error(fault, 0) end
  if changes.rejection then return outcomes.of_error(changes.rejection), false end
  if fault then lifecycle.fault(instance, label, fault) end
  if not commits then return outcomes.FAILED, false end
  label = ('the commit of "%s"'):format(handler.answers)
  for _, call in ipairs(changes.deferred) do
    local is_own = blame.script_file(debug.getinfo(call.fn, "S"))
    fault = calls.protect(script, label, is_own and call.fn or fn, instance, call.fn, unpack(call, 1, call.count))
    if fault then lifecycle.fault(instance, label, fault) end
  end
  return outcome, true
end

-- A client is slowed down for what its requests cost. A mod on this end answers for its own, as for any callback.
local function halt_if_a_mod(name, reason)
  for _, script in ipairs(calls.scripts) do
    if script.name == name and script.account > 0 then calls.halt(script, "made a request that " .. reason) end
  end
end

-- Gives the outcome, and whether that has to wait for the disk.
return function(player, slot, name, bytes, asker)
  local request = { player = player, bytes = bytes, asker = asker }
  if not handlers.find(slot, name) then return outcomes.UNKNOWN, false end
  local refusal = objection(request, slot, name)
  if refusal then return refusal, false end
  local handler = handlers.find(slot, name) -- The host may have changed anything.
  if not handler then return outcomes.UNKNOWN, false end
  local is_a_mods = handler.instance.group.script.account > 0 or origin.patron(handler.fn) ~= nil
  local pardon = { phase = stack.phase(), spares = not (asker and is_a_mods) }
  calls.pardon = pardon
  local outcome, commits = transact(handler, request)
  calls.pardon = false
  if pardon.overran and asker then halt_if_a_mod(asker, pardon.overran) end
  return outcome, commits and handler.durable
end
