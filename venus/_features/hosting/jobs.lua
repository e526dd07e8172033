-- Who waits for each of the host's jobs. `jobs.py` runs them, and holds each outcome until it is taken.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local config = require("venus.config")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local lifecycle = require("venus.behaviors.lifecycle")
local services = require("venus.behaviors.services")
local wire = require("venus.base.wire")

local MOST_PER_SCRIPT, LONGEST_NAME = 32, 200

---@class Script
---@field jobs table<integer, Service>? by number: its requests, some of which may have been cancelled since

---@class Service
---@field label string? a request's, as a fault names it

local jobs = {}

---@type table<integer, Service>
local waiting = {}

local function drop(script, number)
  services.cancel(script.jobs[number])
  script.jobs[number], waiting[number] = nil, nil
  python.ask("hosting.drop_job", number)
end

local function count_live(script)
  local count = 0
  for number, service in pairs(script.jobs) do
    if services.is_live(service) then count = count + 1 else drop(script, number) end
  end
  return count
end

---@param instance Instance
---@return Service
function jobs.request(instance, name, arguments, fn)
  local script = instance.group.script
  name, script.jobs = name:sub(1, LONGEST_NAME), script.jobs or {}
  if count_live(script) >= MOST_PER_SCRIPT then
    blame.raise(("%s has %d requests outstanding, which is the limit"):format(script.path, MOST_PER_SCRIPT))
  end
  local encoded = wire.encode_all(expect.arguments(2, arguments))
  local number = python.ask("hosting.start_job", name, encoded, script.path)
  local service = services.start(instance, "request", fn)
  service.label, waiting[number], script.jobs[number] = ('the answer of "%s"'):format(name), service, service
  return service
end

-- Its job was the host's, and is in no save.
---@param service Service
function jobs.cancel_later(service)
  local script, number = service.instance.group.script, python.ask("hosting.cancelled_job")
  script.jobs = script.jobs or {}
  service.label, waiting[number], script.jobs[number] = "the answer of a cancelled request", service, service
end

-- The outcome is read as a part of the callback, since it may run into the memory limit.
local function answer(fn, self, number)
  local outcome = wire.decode(python.ask("hosting.take_job", number))
  fn(self, outcome[1], outcome[2])
end

local function deliver(number, service)
  local instance = service.instance
  local script = instance.group.script
  if services.is_live(service) and not script.halted then
    if not instance.services.awake then return end
    services.cancel(service, true)
    if config.trace then lifecycle.announce(instance, service.label) end
    local fault = calls.protect(script, service.label, service.fn, instance, answer, service.fn, instance.self, number)
    if fault then lifecycle.fault(instance, service.label, fault) end
  end
  if waiting[number] then drop(script, number) end
end

---@param finished string packed numbers
function jobs.deliver(finished)
  for _, number in ipairs(wire.slots(finished)) do
    if waiting[number] then deliver(number, waiting[number]) else python.ask("hosting.drop_job", number) end
  end
end

return jobs
