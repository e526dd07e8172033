-- The ServiceHandle class.
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local services = require("venus.behaviors.services")
local types = require("venus.base.types")

---@return Service?
local function service_of(handle)
  return services.all[expect.receiver(types.ServiceHandle, "a ServiceHandle", handle)]
end

---A timer, a task, a tween, a listener or a request.
---@class ServiceHandle
local ServiceHandle = {}

---Ends it, even if it is already due. A running task ends at its next wait. Harmless once it has ended.
function ServiceHandle:Cancel()
  local service = service_of(self)
  calls.prepare(false)
  if service then services.cancel(service) end
end

local function show(handle)
  local service = service_of(handle)
  return (("ServiceHandle(%s)"):format(service and service.kind or "ended"))
end

classes.declare({
  name = "ServiceHandle",
  ctype = types.ServiceHandle,
  hidden = true,
  example = "handle",
  methods = ServiceHandle,
  operators = { __tostring = show },
})

return { methods = ServiceHandle, service_of = service_of }
