-- The fields of `self` that `sync` and `sync_owner` name. One name, across an object's behaviors, travels as a unit:
-- a list of pairs, each a behavior's key and its value.
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local role = require("venus.features.network.sharing.role")
local types = require("venus.base.types")
local values = require("venus.features.network.sharing.values")

local LARGEST, NONE, WEAK_KEYS = 65536, {}, { __mode = "k" }

-- Stands for a name, where the values are whether each behavior is enabled, and its machine's state.
local SWITCHES = ""

local fields = {}

local synced_names = python.quick("network.synced_names")
local lists = setmetatable({}, { __mode = "v" })

---@return string[]
function fields.names(slot)
  local joined = synced_names(slot)
  local names = lists[joined]
  if not names then
    names = {}
    for name in joined:gmatch("%Z+") do names[#names + 1] = name end
    lists[joined] = names
  end
  return names
end

-- The name of its script, with a number if an earlier behavior has that too.
local function key_of(attached, index)
  local name, repeats = attached[index].group.script.name, 0
  for i = 1, index - 1 do
    if attached[i].group.script.name == name then repeats = repeats + 1 end
  end
  return repeats == 0 and name or name .. "\0" .. repeats
end

-- Gives the bytes, or nil and the reason.
---@return string?, string?
function fields.encode(slot, name)
  local list, count, attached = {}, 0, instances.on[slot] or NONE
  for i, instance in ipairs(attached) do
    local value = rawget(instance.self, name)
    if type(value) ~= "nil" then list[count + 1], list[count + 2], count = key_of(attached, i), value, count + 2 end
  end
  return values.encode_list(list, count, false, LARGEST)
end

-- A behavior that only this end has, or runs, keeps a field of its own that has the same name.
local function is_local(instance)
  return instance.group.script.run_on == "client" or not instances.sources[instance.handle[types.KEY]]
end

-- A behavior that runs here has a machine of its own.
local function set_switches(instance, given)
  if type(given) ~= "table" or is_local(instance) then return end
  instance.enabled = given[1] == true
  if instances.runs_elsewhere and instances.runs_elsewhere(instance) then hooks.put_state(instance, given[2]) end
end

-- On the object's behaviors, or `only` one of them. Gives whether the bytes were good.
local function set(slot, name, bytes, only)
  local ok, list, count = values.decode_all(bytes)
  if not ok then return false end
  local attached = instances.on[slot] or NONE
  for i, instance in ipairs(attached) do
    if instance == (only or instance) then
      local key, found = key_of(attached, i), nil
      for at = 1, count, 2 do
        if rawequal(list[at], key) then found = at end
      end
      if name == SWITCHES then
        set_switches(instance, found and list[found + 1])
      elseif found then
        rawset(instance.self, name, list[found + 1])
      elseif not is_local(instance) then
        rawset(instance.self, name, nil)
      end
    end
  end
  return true
end

function fields.switches(slot)
  local list, attached = {}, instances.on[slot] or NONE
  for i, instance in ipairs(attached) do
    list[2 * i - 1], list[2 * i] = key_of(attached, i), { instance.enabled, (hooks.get_state(instance)) }
  end
  return values.encode_list(list, #list, false, LARGEST) or ""
end

-- The states of the machines that an owner predicts, or nil if there are none.
---@return string?
function fields.states(slot)
  local list, attached = {}, instances.on[slot] or NONE
  for i, instance in ipairs(attached) do
    local state = hooks.get_state(instance, true)
    if state and not is_local(instance) and instance.group.script.run_on ~= "server" then
      list[#list + 1], list[#list + 2] = key_of(attached, i), state
    end
  end
  return list[1] and (values.encode_list(list, #list, false, LARGEST))
end

---@param bytes string? as `fields.states` gave them
---@return table<Instance, string>
function fields.read_states(slot, bytes)
  if not bytes then return NONE end
  local ok, list, count = values.decode_all(bytes)
  local attached, found = instances.on[slot] or NONE, {}
  for i, instance in ipairs(attached) do
    for at = 1, ok and count or 0, 2 do
      if rawequal(list[at], key_of(attached, i)) then found[instance] = list[at + 1] end
    end
  end
  return found
end

-- On a client, by each object's handle: the latest bytes for each name; and the names that refer to a missing object.
local latest, lacking = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)

local function note(registry, object, name, value)
  registry[object] = registry[object] or value and {}
  if registry[object] then registry[object][name] = value end
end

-- From the server. Unless `at_once`, they are only kept for behaviors that have yet to start.
function fields.receive(slot, name, bytes, at_once)
  local object, is_listed = objects.handle(slot), name == SWITCHES
  at_once = at_once or name == SWITCHES
  for _, each in ipairs(fields.names(slot)) do is_listed = is_listed or each == name end
  if not (is_listed and (at_once and set(slot, name, bytes) or values.decode_all(bytes))) then return false end
  note(latest, object, name, bytes)
  note(lacking, object, name, values.lacked or nil)
  return true
end

-- After new copies have been made.
function fields.find_lacking()
  for object, names in pairs(lacking) do
    for name in pairs(objects.exists(object[types.KEY]) and names or NONE) do
      fields.receive(object[types.KEY], name, latest[object][name], true)
    end
    if not next(names) then lacking[object] = nil end
  end
end

---@param instance Instance
local function catch_up(instance)
  for name, bytes in pairs(latest[objects.handle(instance.slot)] or NONE) do
    if name ~= SWITCHES or instance.state == "new" then set(instance.slot, name, bytes, instance) end
  end
end

-- The next send will be too late to read those of a doomed object.
local function tell_last(slots)
  for _, slot in ipairs(role.name == "server" and slots or NONE) do
    if instances.on[slot] and not objects.exists(slot) and python.ask("network.is_leaving", slot) then
      python.ask("network.last_field", slot, SWITCHES, fields.switches(slot))
      for _, name in ipairs(fields.names(slot)) do
        local bytes = fields.encode(slot, name)
        if bytes then python.ask("network.last_field", slot, name, bytes) end
      end
    end
  end
end

local is_following = false

-- On going online.
function fields.follow()
  if not is_following then hooks.add({ attach = catch_up, create = catch_up, reveal = tell_last }) end
  is_following = true
end

return fields
