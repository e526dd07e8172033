-- The timers, tasks, tweens, listeners and requests that a behavior has started.
-- Each rests while the behavior is off, and ends with it.
local hooks = require("venus.base.hooks")
local timer_heap = require("venus.behaviors.timer_heap")
local channels = require("venus.behaviors.channels")
local clock = require("venus.base.clock")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local HAS_MODS = require("venus.base.meter").IS_ON
local origin = require("venus.base.origin")
local types = require("venus.base.types")

local KEY, ServiceHandle = types.KEY, types.ServiceHandle
local SERVICE_BYTES, CHANNEL_BYTES = 520, 900

-- It waits for one thing at most: a time, as `due` or `remaining`, an `event`, another's end, or a job of the host's.
---@class Service
---@field kind string a key of `services.kinds`
---@field instance Instance
---@field fn function
---@field order integer of starting
---@field handle ffi.cdata* stale once it has ended
---@field previous Service|Ring
---@field next Service|Ring
---@field due number|false? on its instance's clock
---@field remaining number|false? in place of `due` while it rests
---@field frame integer? in which its time was set, and so cannot come
---@field event string|false?
---@field within Service[]|Channel|false the heap or the channel that it is in
---@field at integer|false its place there
---@field period number? of a timer that repeats
---@field excess number? what rounding has added to such a timer's `due`
---@field thread thread? a task's
---@field awaits Service|false? the one whose end a task waits for
---@field waiters table<Service, true>? those tasks
---@field holding any a timer's arguments, or what a waiting task needs that is on no script's stack

---@class ServiceKind
---@field hear fun(service: Service, ...)? takes the event that it waited for, if it is no plain listener
---@field cancel fun(service: Service)? it is about to end as it waits for an event
---@field fire fun(service: Service)? its time has come, and it is no timer or task
---@field switch fun(service: Service, awake: boolean)? it wakes or rests
---@field stop fun(service: Service)? it is ending, for whatever reason
---@field relink fun(service: Service, replace: function)? in place of the usual; see `hooks.relink`
---@field weigh (fun(service: Service): number, any)? its bytes beyond the record, and a value that it holds
---@field save (fun(service: Service): table)? gives the `state` of its record
---@field restore fun(service: Service, record: table)? has one from a save wait again, in place of the usual

-- The head of one instance's services, which are linked in order of starting.
---@class Ring
---@field previous Service|Ring
---@field next Service|Ring
---@field awake boolean

local services = {
  ---@type table<integer, Service> by the index in the handle
  all = {},
  -- What features say of the kinds that they start.
  ---@type table<string, ServiceKind>
  kinds = { timer = {}, listener = {} },
  count = 0,
  started = 0,
  -- Stands for one that could not start.
  STALE = ServiceHandle(0),
}

local free, used = {}, 0
local ticking = {} -- By `ui`

local function should_wake(instance)
  local state = instance.state
  return state ~= "new" and state ~= "ended" and instances.exists(instance) and instances.should_run(instance)
    and not instance.group.script.halted
end

local function following(ring, service)
  if service.next ~= ring then return service.next end
end

-- Iterates over those of an instance that has `services`, in order of starting. None may end meanwhile.
---@param instance Instance
function services.of(instance)
  return following, instance.services, instance.services
end

-- Gives a record that waits for nothing yet.
---@param instance Instance
---@param handle ffi.cdata*? one from a save
---@return Service
function services.start(instance, kind, fn, handle)
  if HAS_MODS and fn and not handle then fn = origin.vouch(instance, fn) end
  local ring = instance.services
  if not ring then
    ring = { previous = false, next = false, awake = should_wake(instance) }
    ring.previous, ring.next, instance.services = ring, ring, ring
  end
  local index = free[#free] or used + 1
  local service = {
    kind = kind, instance = instance, fn = fn, order = services.started + 1, handle = handle or ServiceHandle(0),
    previous = ring.previous, next = ring, within = false, at = false,
  }
  if not handle then key_order.note(service.handle, service.order) end
  services.all[index], service.handle[KEY] = service, index
  if index > used then used = index else free[#free] = nil end
  service.previous.next, ring.previous = service, service
  services.started, services.count = services.started + 1, services.count + 1
  return service
end

---@param service Service
function services.is_live(service)
  return service.handle[KEY] ~= 0
end

-- A world has no phase for timers until it needs one.
function services.start_ticking(ui)
  if ticking[ui] then return end
  python.ask("listen", "timers", ui)
  ticking[ui] = true
end

-- Has it run at `due`, or else after `remaining`, but not in the frame `frame`.
---@param service Service
function services.resume(service, due, remaining, frame)
  local instance = service.instance
  services.start_ticking(instance.group.ui)
  service.frame = frame
  if instance.services.awake then
    service.due = due or timer_heap.now(instance) + remaining
    timer_heap.add(service)
  else
    service.remaining = due and due - timer_heap.now(instance) or remaining
  end
end

---@param service Service
function services.await_time(service, due)
  services.resume(service, due, 0, clock.frame)
end

---@param service Service
function services.await_event(service, name)
  service.event = name
  channels.add(service)
  channels.switch(service, service.instance.services.awake)
end

-- Has a task wait for another service to end.
---@param task Service
---@param other Service
function services.await_end(task, other, frame)
  other.waiters = other.waiters or {}
  other.waiters[task], task.awaits, task.frame = true, other, frame
end

-- They go on with the timers, so that ending a service runs no script.
local function release_waiters(service, finished)
  for task in pairs(service.waiters) do
    task.awaits, task.holding = false, { count = 1, finished }
    services.resume(task, nil, 0, task.frame)
  end
  service.waiters = nil
end

---@param service Service
---@param finished boolean? whether it has run to its end
function services.cancel(service, finished)
  local index = service.handle[KEY]
  if index == 0 then return end
  local kind = services.kinds[service.kind]
  if service.event and kind.cancel then kind.cancel(service) end
  if kind.stop then kind.stop(service) end
  if service.awaits then service.awaits.waiters[service], service.awaits = nil, false end
  if service.waiters then release_waiters(service, finished or false) end
  free[#free + 1] = index
  if service.event then channels.remove(service) else timer_heap.remove(service) end
  service.previous.next, service.next.previous = service.next, service.previous
  services.all[index], service.handle[KEY], services.count = nil, 0, services.count - 1
  -- A stack frame may go on pointing at it.
  service.previous, service.next = false, false
  if services.count == 0 and used > 1024 then services.all, free, used = {}, {}, 0 end
end

---@param instance Instance
function services.cancel_all(instance)
  local ring = instance.services
  while ring and ring.previous ~= ring do services.cancel(ring.previous) end
end

local function switch(instance, awake)
  if instance.services.awake == awake then return end
  instance.services.awake = awake
  local now = timer_heap.now(instance)
  for service in services.of(instance) do
    local kind = services.kinds[service.kind]
    if kind.switch then kind.switch(service, awake) end
    if service.event then
      channels.switch(service, awake)
    elseif awake and service.remaining then
      service.due, service.remaining = now + service.remaining, false
      timer_heap.add(service)
    elseif not awake and service.within then
      timer_heap.remove(service)
      service.due, service.remaining = false, service.due - now
    end
  end
end

-- Rests or wakes an instance's services, as its state calls for.
---@param instance Instance
function services.sync(instance)
  if instance.services then switch(instance, should_wake(instance)) end
end

-- For objects that have gone off together: none may hear what another's `OnDisable` emits.
---@param slots integer[]
function services.rest(slots)
  if services.count == 0 then return end
  for _, slot in ipairs(slots) do
    local attached = instances.on[slot]
    for i = 1, attached and #attached or 0 do
      local instance = attached[i]
      if instance.services and not should_wake(instance) then switch(instance, false) end
    end
  end
end

local function relink(service, replace)
  local own = services.kinds[service.kind].relink
  if own then return own(service, replace) end
  local fn, thread = replace(service.fn), replace(service.thread)
  if not fn or service.thread and not thread then
    if service.kind == "task" then service.instance.lost_a_task = true end
    return services.cancel(service)
  end
  service.fn, service.thread, service.holding = fn, thread, replace(service.holding)
  if service.event and service.within.fns[service.at] then service.within.fns[service.at] = fn end
end

hooks.add({
  relink = function(replace)
    for _, service in pairs(services.all) do relink(service, replace) end
  end,
  -- A service is charged like its function, so that no script can load another with timers.
  roots = function(claim)
    for _, service in pairs(services.all) do
      local bytes = SERVICE_BYTES + (service.event and CHANNEL_BYTES / service.within.live or 0)
      local patron, held = origin.patron(service.fn)
      local weigh, more, value = services.kinds[service.kind].weigh, 0, nil
      if weigh then more, value = weigh(service) end
      claim(patron or service.instance.group.script, service.fn, bytes + more, held, service.thread, service.holding,
        service.event, value)
    end
  end,
  release = function(script, strip, owns)
    for _, service in pairs(services.all) do
      if service.instance.group.script == script or owns(service.fn) or origin.patron(service.fn) == script then
        strip(service.fn)
        services.cancel(service)
      end
    end
  end,
})

return services
