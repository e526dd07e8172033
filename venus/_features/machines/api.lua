-- The FSM, FixedUpdateFSM and UIFsm classes.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local handles = require("venus.features.machines.handles")
local instances = require("venus.base.instances")
local nearest = require("venus.features.machines.nearest")
local states = require("venus.features.machines.states")
local transitions = require("venus.features.machines.transitions")
local types = require("venus.base.types")

local istype, KEY = ffi.istype, types.KEY

-- Each by whether it is for UI.
local CLASS = { [true] = "FSM", [false] = "FixedUpdateFSM" }
local OBJECT = { [true] = types.UIObject, [false] = types.GameObject }
local NOUN = { [true] = "a UIObject", [false] = "a GameObject" }

local function slot_of(object, ui)
  if not istype(OBJECT[ui], object) then
    if istype(OBJECT[not ui], object) then
      blame.raise(("argument 1 must be %s, got %s, whose machine %s.Get gives")
        :format(NOUN[ui], NOUN[not ui], CLASS[not ui]))
    end
    expect.wrong(1, NOUN[ui], object)
  end
  return object[KEY]
end

---@return State
local function state_of(script, name)
  return script.states and script.states[name] or blame.raise(states.unknown(name, script.path, { script }))
end

local function publish(ui)
  local name = CLASS[ui]
  local ctype, noun = handles[ui], types.describe(handles[ui](0))

  ---@return Machine?
  local function machine_of(handle)
    local instance = instances.all[expect.receiver(ctype, noun, handle)]
    return instance and instance.machine
  end

  local function request(handle, verb, state, data)
    local machine = machine_of(handle)
    expect.string(1, state)
    if machine then transitions.request(machine, verb, state_of(machine.instance.group.script, state), data) end
  end

  -- `Owner` is the class of object that has such a machine.
  ---@class StateMachine
  local Class = {}

  ---Gives a behavior its one machine. If the behavior is running, `enter` runs before this returns.
  ---@param behavior Behavior
  ---@param state string
  ---@param data any? a fresh table by default
  ---@return This
  function Class.Attach(behavior, state, data)
    if not istype(types.Behavior, behavior) then expect.wrong(1, "a Behavior, such as self.behavior", behavior) end
    expect.string(2, state)
    calls.prepare(true)
    local instance = instances.all[behavior[KEY]]
    if not (instance and instances.exists(instance)) then return nil end
    local group = instance.group
    if group.ui ~= ui then
      blame.raise(("the behavior is on %s, so use %s.Attach"):format(NOUN[group.ui], CLASS[group.ui]))
    elseif instance.machine and not instance.machine.is_borrowed then
      blame.raise("the behavior already has a state machine, and can have only one")
    elseif group.script.halted then
      blame.raise(calls.why_halted(group.script))
    end
    local machine = transitions.attach(instance, state_of(group.script, state), data, true)
    calls.checkpoint()
    return machine.handle
  end

  ---The machine of an object's first behavior that has one.
  ---@param object Owner
  ---@return This?
  function Class.Get(object)
    local machine = nearest.on(slot_of(object, ui))
    return machine and machine.handle
  end

  ---A behavior's machine, of either class.
  ---@class StateMachine
  local Machine = {}

  ---Queues a transition for the machine's next tick. The state that is current by then may refuse it.
  ---@param state string
  ---@param data any? a fresh table by default
  function Machine:Request(state, data)
    request(self, "request", state, data)
  end

  ---Queues a transition that cannot be refused, and that exits and enters even the current state.
  ---It forgets all that `Push` has remembered.
  ---@param state string
  ---@param data any? a fresh table by default
  function Machine:Reset(state, data)
    request(self, "reset", state, data)
  end

  ---Queues a transition that, if it goes through, remembers the state and the data that it leaves.
  ---@param state string
  ---@param data any? a fresh table by default
  function Machine:Push(state, data)
    request(self, "push", state, data)
  end

  ---Queues a transition to the state that was remembered last, with its data. With none, it does nothing.
  function Machine:Pop()
    local machine = machine_of(self)
    if machine then transitions.request(machine, "pop", false) end
  end

  ---The current state, or the one that it is about to enter.
  ---@return string
  function Machine:GetState()
    local machine = machine_of(self)
    return machine and machine.state.name
  end

  local function show(handle)
    return (("%s(%s)"):format(name, Machine.GetState(handle) or "destroyed"))
  end

  classes.publish({
    name = name,
    ctype = ctype,
    example = name .. ".Get(object)",
    statics = Class,
    methods = Machine,
    operators = { __tostring = show },
  })
end

---A UI behavior's state machine, which ticks each frame.
---@class FSM : StateMachine
publish(true)

---A 3D behavior's state machine, which ticks each fixed step.
---@class FixedUpdateFSM : StateMachine
publish(false)

local function refuse(slot, state)
  local scripts = nearest.scripts_on(slot, {})
  if not scripts[1] then blame.raise("the object has no state machine") end
  blame.raise(states.unknown(state, scripts[2] and "the object" or scripts[1].path, scripts))
end

local function request_on(object, verb, state, data)
  local slot = slot_of(object, true)
  expect.string(2, state)
  if slot == 0 then return end
  local machine = nearest.on(slot, state) or refuse(slot, state)
  transitions.request(machine, verb, machine.instance.group.script.states[state], data)
end

---Reaches a UI object's machine from outside.
---@class UIFsm
local UIFsm = {}

---Queues a transition on the object's first machine that has that state.
---@param object UIObject
---@param state string
---@param data any? a fresh table by default
function UIFsm.Request(object, state, data)
  request_on(object, "request", state, data)
end

---As `Request`, and that machine remembers the state and the data that it leaves.
---@param object UIObject
---@param state string
---@param data any? a fresh table by default
function UIFsm.Push(object, state, data)
  request_on(object, "push", state, data)
end

---Queues a `Pop` on the object's first machine that remembers a state. With none, it does nothing.
---@param object UIObject
function UIFsm.Pop(object)
  local slot = slot_of(object, true)
  if slot == 0 then return end
  local machine = nearest.remembering(slot) or nearest.on(slot) or refuse(slot)
  transitions.request(machine, "pop", false)
end

---The state of the object's first machine.
---@param object UIObject
---@return string?
function UIFsm.GetState(object)
  local machine = nearest.on(slot_of(object, true))
  return machine and machine.state.name
end

classes.publish({ name = "UIFsm", statics = UIFsm })
