-- Puts a save's behaviors back, with their timers and listeners. It runs none of a script's code.
local carried = require("venus.reload.carried")
local instances = require("venus.base.instances")
local need = require("venus.saving.reader").need
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local origin = require("venus.base.origin")
local savers = require("venus.saving.savers")
local schedule = require("venus.behaviors.schedule")
local services = require("venus.behaviors.services")
local threads = require("venus.code.threads")
local types = require("venus.base.types")

local KEY, MOST_VALUES = types.KEY, 7000

-- A script as the save knew it.
---@class Saved
---@field name string
---@field digest string
---@field module string|false
---@field script Script? nil if it is gone
---@field rank integer as a script's
---@field edited boolean?
---@field ids integer[] the things that hold its record and its file scope
---@field record table
---@field scope table
---@field past Past?

local function unused(handle)
  return need(handle[KEY] == 0, "two records have one handle") and handle
end

-- A timer's arguments, or what a task that has been put off is to go on with.
local function values_in(held)
  local count, values = rawget(held, "count"), {}
  need(type(count) == "number" and count >= 0 and count <= MOST_VALUES and count % 1 == 0, "a task's values are wrong")
  for n = 1, count do values[n] = rawget(held, n) end
  values.count = count
  return values
end

local function add_thread(service, record, taken)
  local thread, held = record.thread, record.holding
  local frames = threads.pending[thread]
  need(not frames or frames[1] and frames[1].fn == "protected" and not taken[thread], "a task's coroutine is wrong")
  need(thread or type(held) == "table", "a task has no coroutine")
  if thread then taken[thread] = true end
  service.thread, service.holding = thread, type(held) == "table" and values_in(held) or held
end

local function add_service(instance, record, taken)
  local name = record.kind or record.event and "listener" or "timer"
  local kind = need(services.kinds[name], "a service is of no kind")
  local service = services.start(instance, name, record.fn, unused(record.handle))
  service.order = record.order
  key_order.note(service.handle, service.order)
  if name == "task" then
    add_thread(service, record, taken)
  elseif type(record.holding) == "table" then
    service.holding = values_in(record.holding)
  end
  if kind.restore then return kind.restore(service, record) end
  if record.awaits then return need(service.thread, "a timer waits for a service") end
  if record.event then
    need(name == "listener" or kind.hear and service.thread, "a timer waits for an event")
    service.frame = record.frame
    return services.await_event(service, record.event)
  end
  if record.period then service.period, service.excess = math.max(record.period, 0), record.excess or 0 end
  services.resume(service, record.due, record.remaining or 0, record.frame or 0)
end

-- The other may have been left out, with its script.
local function await_end(record)
  local task, other = services.all[record.handle[KEY]], services.all[record.awaits[KEY]]
  if not (task and task.thread) then return end
  if other then return services.await_end(task, other, record.frame or 0) end
  task.holding = { count = 1, false }
  services.resume(task, nil, 0, record.frame or 0)
end

---@param saved Saved
local function add(record, saved)
  local slot, script = record.object[KEY], saved.script
  need(slot ~= 0, "a behavior has no object")
  local group = schedule.group(script, objects.is_ui(slot))
  local instance = instances.put_back(group, slot, record.self, unused(record.handle), record.serial)
  instance.state, instance.enabled = record.state, record.enabled
  instances.sources[record.handle[KEY]] = record.laid_out or false
  if record.parked or record.faults then instance.parked, instance.faults = record.parked or nil, record.faults end
  if record.version then instance.version = record.version end
  if origin.accounts[record.attached_by] then instance.account = origin.accounts[record.attached_by] end
  for _, part in ipairs(savers.behavior) do part.load(instance, record) end
  return instance
end

-- Gives the instances, in the order they were attached.
---@param by_name table<string, Saved>
---@return Instance[]
return function(list, saved_scripts, by_name)
  local made, waiting = {}, {}
  for _, record in ipairs(list) do
    local saved = need(by_name[record.script], "a behavior has no script")
    if saved.script and saved.script.callbacks then
      made[#made + 1] = add(record, saved)
      for _, service in ipairs(record.services or {}) do
        service.instance = made[#made]
        waiting[#waiting + 1] = service.fn and service
      end
    else
      table.insert(carried.behaviors, record)
    end
  end
  local function join(instance)
    if instance and instance.state == "on" and not instance.position then schedule.join(instance) end
  end
  for _, saved in ipairs(saved_scripts) do
    for _, handle in ipairs(saved.record.running) do join(instances.all[handle[KEY]]) end
  end
  for _, instance in ipairs(made) do join(instance) end
  table.sort(waiting, function(a, b) return a.order < b.order end)
  local taken = {}
  for _, service in ipairs(waiting) do add_service(service.instance, service, taken) end
  for _, record in ipairs(waiting) do
    if record.awaits then await_end(record) end
  end
  return made
end
