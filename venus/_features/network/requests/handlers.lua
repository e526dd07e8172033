-- The services that answer requests.
local instances = require("venus.base.instances")
local origin = require("venus.base.origin")
local services = require("venus.behaviors.services")

---@class Service
---@field answers string? a handler's name
---@field durable boolean?

local NONE, SAVED = {}, { name = "string", durable = "boolean" }

local handlers = {}

local function own(instance, name)
  if not instance.services then return nil end
  for service in services.of(instance) do
    if service.answers == name then return service end
  end
end

---@param instance Instance
function handlers.start(instance, name, fn, durable)
  local earlier, service = own(instance, name), services.start(instance, "handler", fn)
  service.answers, service.durable = name, durable or false
  if earlier then services.cancel(earlier) end
  return service.handle
end

-- That of the object's first running behavior which has one.
---@return Service?
function handlers.find(slot, name)
  for _, instance in ipairs(instances.on[slot] or NONE) do
    local service = own(instance, name)
    local patron = service and origin.patron(service.fn)
    local is_halted = instance.group.script.halted or patron and patron.halted
    if service and instance.services.awake and not is_halted then return service end
  end
end

services.kinds.handler = {
  save = function(service) return { name = service.answers, durable = service.durable } end,
  restore = function(service, record)
    local state = require("venus.saving.records").check(record.state, SAVED, "a handler")
    service.answers, service.durable = state.name, state.durable
  end,
}

return handlers
