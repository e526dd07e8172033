-- The engine's record of each behavior. Nothing in it but `self` and `handle` ever reaches a script.
local objects = require("venus.objects")
local types = require("venus.types")

local KEY, Behavior = types.KEY, types.Behavior

-- Eight fields fill a table's hash part exactly; the rare ones are added when they are needed.
---@class Instance
---@field group Group
---@field slot integer
---@field self table
---@field handle ffi.cdata*
---@field serial integer never reused, unlike the index in the handle
---@field state "new"|"creating"|"off"|"on"|"ended" "on" is between OnEnable and OnDisable
---@field enabled boolean
---@field position integer|false its place in the group, while it is scheduled
---@field doomed true? destroyed by itself, not with its object
---@field parked true?
---@field faults integer[]? the frames of its recent faults

local instances = {
  ---@type table<integer, Instance> by the index in the handle
  all = {},
  ---@type table<integer, Instance[]> by slot, in order of attaching
  on = {},
}

local free, used, serial = {}, 0, 0

---@return Instance
function instances.add(group, slot, enabled)
  local index = table.remove(free)
  if not index then
    used = used + 1
    index = used
  end
  serial = serial + 1
  local handle = Behavior(index)
  local instance = {
    self = { object = objects.handle(slot), behavior = handle },
    group = group, slot = slot, handle = handle, serial = serial, state = "new", enabled = enabled, position = false,
  }
  instances.all[index] = instance
  local siblings = instances.on[slot]
  if siblings then siblings[#siblings + 1] = instance else instances.on[slot] = { instance } end
  return instance
end

function instances.exists(instance)
  return not instance.doomed and objects.exists(instance.slot)
end

-- Makes the handles of ended instances stale, and drops their records.
---@param ended Instance[]
function instances.remove(ended)
  local slots = {}
  for _, instance in ipairs(ended) do
    local index = instance.handle[KEY]
    if index ~= 0 then
      free[#free + 1] = index
      instances.all[index], instance.handle[KEY], slots[instance.slot] = nil, 0, true
    end
  end
  for slot in pairs(slots) do
    local kept = nil
    for _, instance in ipairs(instances.on[slot]) do
      if instance.state ~= "ended" then
        kept = kept or {}
        kept[#kept + 1] = instance
      end
    end
    instances.on[slot] = kept
  end
end

return instances
