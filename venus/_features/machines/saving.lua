-- States and machines, to and from a save.
local handles = require("venus.features.machines.handles")
local key_order = require("venus.base.key_order")
local need = require("venus.saving.reader").need
local rows = require("venus.features.machines.rows")
local states = require("venus.features.machines.states")
local transitions = require("venus.features.machines.transitions")
local types = require("venus.base.types")

local KEY = types.KEY

local script = { shape = { states = { ["*"] = { ["*"] = "function" } } } }

function script.save(saved, record)
  record.states = {}
  for name, state in pairs(saved.states or {}) do
    record.states[name] = {}
    for key in pairs(state.labels) do record.states[name][key] = state[key] end
  end
end

function script.load(loaded, record)
  loaded.states = states.capture(record.states)
end

local behavior = {
  shape = {
    ["machine?"] = {
      handle = "FSM|FixedUpdateFSM", state = "string", stage = "=due|=in|=out", data = "any", ["from?"] = "string",
      elapsed = "number", ["history?"] = { { state = "string", data = "any" } },
      queue = { { ["state?"] = "string", data = "any", granted = "boolean", ["verb?"] = "=reset|=push|=pop" } },
    },
  },
}

---@param machine Machine
local function machine_record(machine)
  local queue, history = {}, {}
  for i, request in ipairs(machine.queue or queue) do
    queue[i] = { state = request.state and request.state.name or nil, data = request.data, granted = request.granted }
    if request.verb ~= "request" then queue[i].verb = request.verb end
  end
  for i, left in ipairs(machine.history or history) do history[i] = { state = left.state.name, data = left.data } end
  return {
    handle = machine.handle, state = machine.state.name, stage = machine.stage, data = machine.data, queue = queue,
    elapsed = machine.row and machine.instance.group.legs.machines.elapsed[machine.row] or machine.elapsed,
    from = machine.from, history = history[1] and history,
  }
end

local function add_machine(instance, record)
  local handle = record.handle
  need(types.name_of(handle) == types.name_of(handles[instance.group.ui](0)), "a machine is of the wrong kind")
  need(handle[KEY] == 0, "two records have one handle")
  handle[KEY] = instance.handle[KEY]
  key_order.note(handle, instance.serial)
  for _, request in ipairs(record.queue) do
    need((request.verb == "pop") == not request.state, "a request has the wrong state")
    request.verb, request.state = request.verb or "request", request.state and { name = request.state } or false
  end
  for _, left in ipairs(record.history or {}) do left.state = { name = left.state } end
  local machine = {
    instance = instance, handle = handle, state = { name = record.state }, stage = record.stage, data = record.data,
    queue = record.queue, row = false, elapsed = record.elapsed, from = record.from, history = record.history,
  }
  if type(machine.data) == "nil" then machine.data = {} end
  rows.add(machine)
  transitions.rebind(machine)
end

function behavior.save(instance, record)
  record.machine = instance.machine and machine_record(instance.machine)
end

function behavior.load(instance, record)
  if record.machine then add_machine(instance, record.machine) end
end

return { script = script, behavior = behavior }
