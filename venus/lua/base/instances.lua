-- The engine's record of each behavior. Nothing in it but `self` and `handle` ever reaches a script.
local new_table = require("table.new")
local config = require("venus.config")
local hooks = require("venus.base.hooks")
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local store = require("venus.base.store")
local types = require("venus.base.types")

local KEY, Behavior = types.KEY, types.Behavior
local band, ACTIVE_IN_HIERARCHY = bit.band, config.flags.ACTIVE_IN_HIERARCHY
local SMALLEST_BATCH, LARGEST_BATCH = 32, 1024
local FEWEST_FIELDS, MOST_FIELDS = 4, 16
local NONE = {}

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
---@field account integer? that of the mod that attached it, if its script is the game's and its object another's
---@field lost_a_task true? to an edit, until its script has been told
---@field extra_bytes integer? what features' own records of it take
---@field services Ring? once it has started a timer, a task or a listener
---@field faults integer[]? the frames of its recent faults

local instances = {
  ---@type table<integer, Instance> by the index in the handle
  all = {},
  ---@type table<integer, Instance[]> by slot, in order of attaching
  on = {},
  -- By the same index, the least from which the installer can set one up again: true if that is nothing.
  -- `Behavior.Attach` leaves false.
  ---@type table<integer, boolean|string|Attachment>
  sources = {},
  -- By serial number, those from a save. A handle that the host has kept may hold another index.
  moved = setmetatable({}, { __mode = "v" }),
  serial = 0, -- The last one given.
  -- Set while some behaviors run only on other machines.
  ---@type (fun(instance: Instance): boolean)|false
  runs_elsewhere = false,
  -- Set where a script may be given a doomed object in place of one that it may not make.
  has_stand_ins = false,
}

local free, used = {}, 0

-- A `self` that outgrows its table moves its fields elsewhere, so a batch is as wide as the last one grew to be.
local function width_of(group)
  local fields = 0
  for _ in next, group.newest and group.newest.self or {} do
    fields = fields + 1
    if fields == MOST_FIELDS then break end
  end
  return math.max(fields, FEWEST_FIELDS)
end

local function record(group, self, handle)
  return {
    self = self, group = group, slot = 0, handle = handle, serial = 0, state = "new", enabled = true, position = false,
  }
end

-- A phase walks a group's `self` tables in order, and runs twice as fast when they lie in order in memory.
-- Made one at a time they would fill the holes that garbage leaves, so they are made in batches,
-- each beside a handle for its object. So is all else that lasts: each record, and the list that it starts.
local function refill(group)
  local count = math.min(math.max(group.made, SMALLEST_BATCH), LARGEST_BATCH)
  local spare, width = new_table(count, 0), width_of(group)
  group.spare, group.made = spare, group.made + count
  for i = count, 1, -1 do
    spare[i] = new_table(0, width)
    spare[i].object = group.ui and types.UIObject(0) or types.GameObject(0)
  end
  for i = count, 1, -1 do spare[i] = { record(group, spare[i], Behavior(0)) } end
end

---@param alone Instance[] a list of just that one
local function enter(alone, slot, serial)
  local instance, index = alone[1], table.remove(free)
  if not index then
    used = used + 1
    index = used
  end
  instance.slot, instance.serial, instance.handle[KEY] = slot, serial, index
  key_order.note(instance.handle, serial)
  instances.all[index], instances.sources[index], instance.group.newest = instance, false, instance
  hooks.bind(instance)
  local siblings = instances.on[slot]
  if siblings then siblings[#siblings + 1] = instance else instances.on[slot] = alone end
  return instance
end

---@return Instance
function instances.add(group, slot, enabled)
  if not group.spare[1] then refill(group) end
  instances.serial = instances.serial + 1
  local instance = enter(table.remove(group.spare), slot, instances.serial)
  instance.self.object, instance.self.behavior = objects.adopt(slot, instance.self.object), instance.handle
  instance.enabled = enabled
  return instance
end

-- For one from a save, whose `self` and handle have been made already.
---@return Instance
function instances.put_back(group, slot, self, handle, serial)
  local instance = enter({ record(group, self, handle) }, slot, serial)
  instances.moved[serial] = instance
  return instance
end

-- It recurses, because the JIT inlines that, while a loop would end the trace of every caller.
local function first_from(attached, index, fits, ...)
  local instance = attached[index]
  if not instance or not instance.doomed and fits(instance, ...) then return instance end
  return first_from(attached, index + 1, fits, ...)
end

-- The first on an object that has not been destroyed, and for which `fits(instance, ...)` holds.
---@return Instance?
function instances.first(slot, fits, ...)
  return first_from(instances.on[slot] or NONE, 1, fits, ...)
end

function instances.exists(instance)
  return not instance.doomed and objects.exists(instance.slot)
end

function instances.is_enabled(instance)
  return instance.enabled and not instance.parked
end

function instances.should_run(instance)
  return instances.is_enabled(instance) and band(store.flags[instance.slot], ACTIVE_IN_HIERARCHY) ~= 0
    and not (instances.runs_elsewhere and instances.runs_elsewhere(instance))
end

-- Its behaviors never start. They are there so that the script which made it can set them up as ever.
function instances.is_stand_in(slot)
  return instances.has_stand_ins and slot ~= 0 and not objects.exists(slot)
end

-- Whether `GetSelf` gives its `self`.
function instances.shows_self(instance)
  return instance.state ~= "new" or instances.runs_elsewhere and instances.runs_elsewhere(instance)
    or instances.is_stand_in(instance.slot)
end

-- Makes the handles of ended instances stale, and drops their records.
---@param ended Instance[]
function instances.remove(ended)
  local slots = {}
  for _, instance in ipairs(ended) do
    local index = instance.handle[KEY]
    if index ~= 0 then
      if instance.group.newest == instance then instance.group.newest = nil end
      free[#free + 1] = index
      instances.all[index], instance.handle[KEY], slots[instance.slot] = nil, 0, true
      instances.sources[index] = false
      hooks.remove(instance)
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
