-- A state machine from attach to its end: its requests, and its way from one state to the next.
-- Each stage changes before its function runs, so `enter` and `exit` pair up whatever those functions do.
local blame = require("venus.base.blame")
local config = require("venus.config")
local handles = require("venus.features.machines.handles")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local key_order = require("venus.base.key_order")
local rows = require("venus.features.machines.rows")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local MOST_REQUESTS = 1000

---@class Request
---@field state State
---@field data any
---@field granted boolean nothing can refuse it any more

---@class Machine
---@field instance Instance
---@field handle ffi.cdata* it holds the same index as the behavior's
---@field state State
---@field stage "due"|"in"|"out" before the state's `enter`, after it, and after its `exit`
---@field data any
---@field queue Request[]|false
---@field row integer|false its place in the leg, while it is scheduled
---@field elapsed number the leg's count, while it has no row
---@field from string? the state before, while this one is due

local transitions = {}

local function or_fresh(data)
  if data == nil then return {} end
  return data
end

local function call(machine, key, ...)
  local state = machine.state
  if state[key] then return lifecycle.invoke(machine.instance, state.labels[key], state[key], ...) end
end

local function is_running(machine)
  local instance = machine.instance
  return lifecycle.is_running(instance) and not instance.group.script.halted
end

local function is_in_on_enable(instance)
  for level = 1, stack.depth do
    local frame = stack.frames[level]
    if frame.instance == instance and frame.callback == "OnEnable" then return true end
  end
  return false
end

-- Enters the state that is due, if there is one. A behavior that is off gets here again after its next OnEnable.
---@param machine Machine
local function enter(machine)
  if machine.stage ~= "due" or not is_running(machine) or is_in_on_enable(machine.instance) then return end
  local from = machine.from
  if from then machine.from = nil end
  machine.stage = "in"
  rows.refresh(machine)
  if config.trace then
    lifecycle.announce(machine.instance, ("transition %s -> %s"):format(from or "(start)", machine.state.name))
  end
  call(machine, "enter", machine.handle, machine.data, from)
end

transitions.enter = enter

local function exit(machine, to)
  if machine.stage ~= "in" then return end
  machine.stage = "out"
  call(machine, "exit", machine.handle, machine.data, to)
end

---@param request Request
local function allows(machine, request)
  if request.state == machine.state then return false end
  return not machine.state.can_transition or call(machine, "can_transition", request.state.name, request.data)
end

-- The request stays in the queue until the old state is left, so a machine that is stopped goes on from there.
local function apply_next(machine)
  local queue = machine.queue
  local request = queue[1]
  if not (request.granted or allows(machine, request)) then
    table.remove(queue, 1)
    return
  end
  request.granted = true
  if not is_running(machine) then return end
  exit(machine, request.state.name)
  if machine.instance.group.script.halted then return end
  table.remove(queue, 1)
  machine.from, machine.state, machine.data, machine.stage = machine.state.name, request.state, request.data, "due"
  rows.rewind(machine)
  enter(machine)
end

-- Applies the requests made so far. Gives whether the machine is still to be updated in this tick.
---@param machine Machine
function transitions.apply(machine)
  -- One that is switched off and on again gets a new row, and sits out the rest of the phase.
  local row, script = machine.row, machine.instance.group.script
  local count = machine.queue and #machine.queue or 0
  enter(machine) -- Ctrl-C may have come between OnEnable and `enter`.
  while count > 0 and machine.row == row and not script.halted do
    apply_next(machine)
    count = count - 1
  end
  rows.refresh(machine)
  return machine.row == row and not script.halted
end

---@param machine Machine
---@param state State
function transitions.request(machine, state, data, granted)
  local instance = machine.instance
  if instance.group.script.halted or not instances.exists(instance) then return end
  local queue = machine.queue or {}
  if #queue >= MOST_REQUESTS then
    blame.raise(("the machine already has %d requests waiting, which is the limit"):format(MOST_REQUESTS))
  end
  queue[#queue + 1], machine.queue = { state = state, data = or_fresh(data), granted = granted }, queue
  rows.refresh(machine)
end

---@param instance Instance one with no machine
---@param state State
---@return Machine
function transitions.attach(instance, state, data)
  local ctype = handles[instance.group.ui]
  local machine = {
    instance = instance, handle = ctype(instance.handle[types.KEY]), state = state, stage = "due",
    data = or_fresh(data), queue = false, row = false, elapsed = 0,
  }
  key_order.note(machine.handle, instance.serial)
  rows.add(machine)
  enter(machine)
  return machine
end

-- For a reload or a restore: gives a machine its script's states of the same names, with no exit or enter.
-- Requests for states that are gone are dropped. If its own is gone, it stays in one that does nothing.
---@param machine Machine
function transitions.rebind(machine)
  local script = machine.instance.group.script
  local states, name, queue = script.states, machine.state.name, {}
  for _, request in ipairs(machine.queue or queue) do
    request.state = states and states[request.state.name]
    if request.state then queue[#queue + 1] = request end
  end
  local state = states and states[name]
  machine.state, machine.queue = state or { name = name, labels = {} }, queue[1] and queue or false
  rows.refresh(machine)
  if not state then
    python.ask("warn", script.path, 1, ('a machine is in the state "%s", which is gone; it idles there'):format(name))
  end
end

-- At teardown. It is safe to repeat.
---@param machine Machine
function transitions.finish(machine)
  exit(machine, nil)
  rows.release(machine)
end

return transitions
