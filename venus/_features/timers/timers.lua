-- Timers, and the phase in which they and the waiting tasks come due.
local timer_heap = require("venus.behaviors.timer_heap")
local config = require("venus.config")
local countdowns = require("venus.features.timers.countdowns")
local lifecycle = require("venus.behaviors.lifecycle")
local services = require("venus.behaviors.services")
local tasks = require("venus.features.timers.tasks")

local floor, max, SLACK = math.floor, math.max, timer_heap.SLACK
local SCENE, UI = config.kinds.SCENE, config.kinds.UI
local NO_VALUES = { count = 0 }

local timers = {}

---@param period number? for one that repeats
---@return Service
function timers.start(instance, seconds, fn, period, ...)
  local timer = services.start(instance, "timer", fn)
  if select("#", ...) > 0 then timer.holding = { count = select("#", ...), ... } end
  if period then timer.period, timer.excess = period, 0 end
  services.await_time(timer, timer_heap.now(instance) + max(seconds, 0))
  return timer
end

-- Sets it for its next beat; any that a long frame has passed over are dropped.
-- The sum is compensated, so that rounding never adds up.
---@param timer Service
local function wind(timer)
  local now, due, period = timer_heap.now(timer.instance), timer.due, timer.period
  if period <= SLACK then return services.await_time(timer, now) end
  local step = (max(floor((now + SLACK - due) / period), 0) + 1) * period - timer.excess
  timer.excess = (due + step) - due - step
  services.await_time(timer, due + step)
end

---@param timer Service
local function call(timer, label)
  local values = timer.holding or NO_VALUES
  lifecycle.invoke(timer.instance, label, timer.fn, unpack(values, 1, values.count))
end

---@param service Service
local function fire(service)
  local instance = service.instance
  if service.object then
    countdowns.finish(service)
  elseif instance.group.script.halted then
    timer_heap.add(service)
    services.sync(instance) -- They all rest, until an edit lets its script run again.
  elseif service.kind == "task" then
    tasks.wake(service)
  elseif service.kind == "timeout" then
    tasks.time_out(service)
  elseif services.kinds[service.kind].fire then
    services.kinds[service.kind].fire(service)
  elseif service.period then
    wind(service)
    call(service, "an Every timer")
  else
    services.cancel(service, true)
    call(service, "an After timer")
  end
end

local function run(ui)
  timer_heap.begin(ui)
  for service in timer_heap.take, ui do fire(service) end
end

function timers.tick(kinds)
  if bit.band(kinds, SCENE) ~= 0 then run(false) end
  if bit.band(kinds, UI) ~= 0 then run(true) end
end

return timers
