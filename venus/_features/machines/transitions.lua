-- A state machine from attach to its end: its requests, and its way from one state to the next.
-- Each stage changes before its function runs, so `enter` and `exit` pair up whatever those functions do.
local blame = require("venus.base.blame")
local config = require("venus.config")
local gates = require("venus.features.machines.gates")
local handles = require("venus.features.machines.handles")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local key_order = require("venus.base.key_order")
local rows = require("venus.features.machines.rows")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local MOST_REQUESTS, MOST_REMEMBERED, NONE = 1000, 1000, {}

---@class Request
---@field verb "request"|"reset"|"push"|"pop"
---@field state State|false a pop has none, since it is for whatever is remembered when its turn comes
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
---@field history { state: State, data: any }[]? what `Push` has left, oldest first
---@field visits table<string, { state: State, data: any, elapsed: number }>? the last to each state, for reruns
---@field is_borrowed true? it only shows another computer's state, and gives way to one that a script attaches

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

local TOO_DEEP = ("the machine already remembers %d states, which is the limit; Pop or Reset forgets them")
  :format(MOST_REMEMBERED)

---@param goal Request|{ state: State, data: any }
local function allows(machine, verb, goal)
  if goal.state == machine.state then
    -- It is there already. To go on remembering that would bar the way to all that lies beneath.
    if verb == "pop" then table.remove(machine.history) end
    return false
  elseif verb == "push" and #(machine.history or NONE) >= MOST_REMEMBERED then -- A pop before it was refused.
    python.ask("warn", machine.instance.group.script.path, 1, "a Push is dropped: " .. TOO_DEEP)
    return false
  end
  return not machine.state.can_transition or call(machine, "can_transition", goal.state.name, goal.data)
end

local function update_history(machine, verb)
  if verb == "push" then
    machine.history = machine.history or {}
    table.insert(machine.history, { state = machine.state, data = machine.data })
  elseif verb == "pop" then
    table.remove(machine.history)
  elseif verb == "reset" and machine.history then
    machine.history = nil
  end
end

-- The request stays in the queue until the old state is left, so a machine that is stopped goes on from there.
local function apply_next(machine)
  local queue = machine.queue
  local request = queue[1]
  local verb, goal = request.verb, request
  if verb == "pop" then goal = machine.history and machine.history[#machine.history] end
  if not (goal and (request.granted or allows(machine, verb, goal))) then
    table.remove(queue, 1)
    return
  end
  request.granted = true
  if not is_running(machine) then return end
  exit(machine, goal.state.name)
  if machine.instance.group.script.halted then return end
  table.remove(queue, 1)
  update_history(machine, verb)
  if machine.visits then
    local elapsed = machine.row and machine.instance.group.legs.machines.elapsed[machine.row] or machine.elapsed
    machine.visits[machine.state.name] = { state = machine.state, data = machine.data, elapsed = elapsed }
  end
  machine.from, machine.state, machine.data, machine.stage = machine.state.name, goal.state, goal.data, "due"
  rows.rewind(machine)
  hooks.transit(machine.instance)
  gates.follow(machine)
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

local function depth_after(queue, index, depth, ...)
  local verb = queue[index] and queue[index].verb
  if not verb then return depth end
  if verb == "push" then depth = depth + 1 elseif verb == "pop" then depth = math.max(depth - 1, 0) end
  return depth_after(queue, index + 1, verb == "reset" and 0 or depth)
end

-- How many states it will remember, if all the requests that are waiting go through.
---@param machine Machine
function transitions.depth(machine, ...)
  return depth_after(machine.queue or NONE, 1, #(machine.history or NONE))
end

-- Queues a request, or gives the reason why it cannot.
---@param machine Machine
---@param state State|false
---@return string?
function transitions.offer(machine, verb, state, data)
  local instance = machine.instance
  if instance.group.script.halted or not instances.exists(instance) then return end
  local queue = machine.queue or {}
  if #queue >= MOST_REQUESTS then
    return (("the machine already has %d requests waiting, which is the limit"):format(MOST_REQUESTS))
  elseif verb == "push" and #(machine.history or NONE) + #queue >= MOST_REMEMBERED then
    if transitions.depth(machine) >= MOST_REMEMBERED then return TOO_DEEP end
  end
  queue[#queue + 1] = { verb = verb, state = state, data = state and or_fresh(data), granted = verb == "reset" }
  machine.queue = queue
  rows.refresh(machine)
end

-- The same for a script, which gets an error.
function transitions.request(machine, verb, state, data)
  local problem = transitions.offer(machine, verb, state, data)
  if problem then blame.raise(problem) end
end

---@param instance Instance one with no machine of its own
---@param state State
---@param by_script true? if not, more is being attached, and whoever does that starts it all
---@return Machine
function transitions.attach(instance, state, data, by_script)
  local ctype = handles[instance.group.ui]
  if instance.machine then
    rows.release(instance.machine)
    instance.extra_bytes = instance.extra_bytes - rows.MACHINE_BYTES
  end
  local machine = {
    instance = instance, handle = ctype(instance.handle[types.KEY]), state = state, stage = "due",
    data = or_fresh(data), queue = false, row = false, elapsed = 0,
  }
  key_order.note(machine.handle, instance.serial)
  rows.add(machine)
  hooks.transit(instance)
  gates.unsettle(instance)
  if by_script then gates.follow(machine) end
  enter(machine)
  return machine
end

-- See `hooks.put_state`.
---@param instance Instance
function transitions.impose(instance, name)
  local machine, state = instance.machine, (instance.group.script.states or NONE)[name]
  if not state or machine and machine.state == state then return end
  if not machine then
    transitions.attach(instance, state).is_borrowed = true
  elseif is_running(machine) then
    machine.queue = false
    transitions.offer(machine, "reset", state)
    transitions.apply(machine)
  else
    machine.state, machine.data, machine.stage, machine.queue = state, {}, "due", false
    rows.rewind(machine)
    rows.refresh(machine)
  end
end

-- For a reload or a restore: gives a machine its script's states of the same names, with no exit or enter.
-- States that are gone are forgotten, and requests for them dropped. If its own is gone, it stays in one that does
-- nothing.
---@param machine Machine
function transitions.rebind(machine)
  local script = machine.instance.group.script
  local states, name, queue = script.states, machine.state.name, {}
  for _, request in ipairs(machine.queue or queue) do
    request.state = request.state and states and states[request.state.name] or false
    if request.state or request.verb == "pop" then queue[#queue + 1] = request end
  end
  local history = {}
  for _, left in ipairs(machine.history or NONE) do
    left.state = states and states[left.state.name]
    if left.state then history[#history + 1] = left end
  end
  if machine.history then machine.history = history end
  if machine.visits then machine.visits = {} end
  gates.unsettle(machine.instance)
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
