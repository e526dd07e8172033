-- Hides the UI objects whose `shown_in` does not have their machine's state. `gates.py` is the other side.
local ffi = require("ffi")
local config = require("venus.config")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local states = require("venus.features.machines.states")
local store = require("venus.base.store")
local wire = require("venus.base.wire")

local NONE = {}
local undecided = ffi.cast("const bool *", config.features.machines.undecided)

-- An object with a `shown_in`.
---@class Gate
---@field slot integer
---@field names string[]
---@field wanted table<string, true> the same as a set
---@field above integer[] its ancestors, nearest first
---@field machine Machine?
---@field is_hidden boolean? nil until Python has been told
---@field is_doubted boolean?

local gates = {}

---@type table<integer, Gate> by slot
local all = {}
---@type table<integer, table<Gate, true>> by the slot of each ancestor
local below = {}
-- The slots whose machines have come, gone or changed their states, and that have gates below.
local unsettled = {}

local function drop(slot)
  for _, ancestor in ipairs(all[slot] and all[slot].above or NONE) do
    below[ancestor][all[slot]] = nil
    if not next(below[ancestor]) then below[ancestor] = nil end
  end
  all[slot] = nil
end

local function add(slot, names)
  local gate, ancestor = { slot = slot, names = names, wanted = {}, above = {} }, store.parent[slot]
  for _, name in ipairs(names) do gate.wanted[name] = true end
  while ancestor ~= 0 do
    below[ancestor] = below[ancestor] or {}
    gate.above[#gate.above + 1], below[ancestor][gate] = ancestor, true
    ancestor = store.parent[ancestor]
  end
  all[slot] = gate
  return gate
end

-- How many of the names are no state of the script, and the index of the first.
local function lacking(script, names)
  local count, first = 0, nil
  for index, name in ipairs(names) do
    if not (script.states or NONE)[name] then count, first = count + 1, first or index end
  end
  return count, first
end

-- Gives it the nearest machine that has all its states, or else the nearest of those that have the most.
---@param gate Gate
local function bind(gate)
  local machine, fewest, index, scripts = nil, #gate.names, 1, {}
  for _, ancestor in ipairs(gate.above) do
    for _, instance in ipairs(instances.on[ancestor] or NONE) do
      if instance.machine then
        local count, first = lacking(instance.group.script, gate.names)
        if count < fewest then machine, fewest, index = instance.machine, count, first end
        scripts[#scripts + 1] = instance.group.script
      end
    end
    if fewest == 0 then break end
  end
  if index then
    python.ask("machines.doubt", gate.slot, index, states.unknown_above(gate.names[index], scripts, machine))
  elseif gate.is_doubted then
    python.ask("machines.doubt", gate.slot, nil)
  end
  gate.machine, gate.is_doubted = machine, index ~= nil
end

---@param gate Gate
local function decide(gate, hidden, shown)
  local is_hidden = not (gate.machine and gate.wanted[gate.machine.state.name])
  if is_hidden ~= gate.is_hidden then table.insert(is_hidden and hidden or shown, gate.slot) end
  gate.is_hidden = is_hidden
end

local function packed(slots)
  return ffi.string(ffi.new("int32_t[?]", #slots, slots), 4 * #slots)
end

-- Gives the slots whose activity has changed.
local function tell(hidden, shown)
  if not (hidden[1] or shown[1]) then return {} end
  return wire.slots(python.ask("machines.set_hidden", packed(hidden), packed(shown)))
end

local function decide_all(slots)
  local due, hidden, shown, named = {}, {}, {}, {}
  for _, each in ipairs(undecided[0] and wire.decode(python.ask("machines.take_undecided")) or NONE) do
    local slot, names = each[1], each[2]
    drop(slot)
    if names[1] then
      due[add(slot, names)], named[#named + 1] = true, slot
    elseif store.flags[slot] ~= 0 and objects.exists(slot) then
      shown[#shown + 1] = slot
    end
  end
  for slot in pairs(unsettled) do
    for gate in pairs(below[slot] or NONE) do due[gate] = true end
  end
  unsettled = {}
  for gate in pairs(due) do
    if objects.exists(gate.slot) then
      bind(gate)
      decide(gate, hidden, shown)
    end
  end
  for _, slot in ipairs(tell(hidden, shown)) do slots[#slots + 1] = slot end
  -- Python hides a bare object as soon as it has a `shown_in`, and that may have behaviors.
  for _, slot in ipairs(named) do
    if all[slot].is_hidden then slots[#slots + 1] = slot end
  end
end

-- Decides all that is in doubt, and adds the slots whose activity that changes. It runs no script.
---@param slots integer[]
function gates.reveal(slots)
  if undecided[0] or next(unsettled) then decide_all(slots) end
end

-- A behavior has got a machine or lost it, or its script has other states.
---@param instance Instance
function gates.unsettle(instance)
  if below[instance.slot] then unsettled[instance.slot] = true end
end

-- A machine has a new state. Behaviors below it stop, and then others start.
---@param machine Machine
function gates.follow(machine)
  local slot = machine.instance.slot
  if not (below[slot] or undecided[0]) then return end
  local slots, hidden, shown = {}, {}, {}
  gates.reveal(slots)
  for gate in pairs(below[slot] or NONE) do
    if gate.machine == machine and objects.exists(gate.slot) then decide(gate, hidden, shown) end
  end
  for _, changed in ipairs(tell(hidden, shown)) do slots[#slots + 1] = changed end
  lifecycle.refresh(slots)
end

return gates
