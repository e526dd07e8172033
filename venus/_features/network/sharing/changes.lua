-- Finds the synced fields that have changed on the server, by comparing each with a copy. That allocates nothing.
local ffi = require("ffi")
local buffer = require("string.buffer")
local fields = require("venus.features.network.sharing.fields")
local instances = require("venus.base.instances")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local types = require("venus.base.types")

local istype, next, rawequal, type, KEY, NONE = ffi.istype, next, rawequal, type, types.KEY, {}
-- Keys that no script can have: a copied table's number of entries, and what a handle was.
local COUNT, HANDLE, SLOT = {}, {}, {}

---@class Watch
---@field object ffi.cdata*
---@field names string[]
---@field seen table<string, table> for each name, a copy of each behavior's value
---@field faults table<string, true> the names that have been warned of

local changes = {}

---@type Watch[], table<ffi.cdata*, Watch>
local watches, by_object = {}, {}
local out, head = buffer.new(), ffi.new("int32_t[3]")

-- Only for what can be encoded, which is bounded.
local function copy(value)
  if type(value) == "table" then
    local made, count = {}, 0
    for key, item in next, value do made[key], count = copy(item), count + 1 end
    made[COUNT] = count
    return made
  elseif istype(types.GameObject, value) then
    return { [HANDLE] = value, [SLOT] = value[KEY] }
  end
  return type(value) == "cdata" and ffi.new(ffi.typeof(value), value) or value
end

local function is_same(value, old)
  local kind = type(value)
  if kind == "table" then
    if type(old) ~= "table" then return false end
    local count = 0
    for key, item in next, value do
      if not is_same(item, old[key]) then return false end
      count = count + 1
    end
    return count == old[COUNT]
  elseif kind ~= "cdata" then
    return rawequal(value, old) or value ~= value and old ~= old
  elseif type(old) == "table" then
    return rawequal(value, old[HANDLE]) and value[KEY] == old[SLOT]
  end
  return type(old) == "cdata" and value == old
end

local function is_as_seen(attached, name, seen)
  if not seen or seen[COUNT] ~= #attached then return false end
  for i = 1, #attached do
    if not is_same(rawget(attached[i].self, name), seen[i]) then return false end
  end
  return true
end

local function warn(slot, attached, name, why)
  for _, instance in ipairs(attached) do
    if type(rawget(instance.self, name)) ~= "nil" then
      local message = ("self.%s of %s is not synced: %s"):format(name, instance.group.script.path, why)
      return python.ask("network.warn_of_field", slot, message)
    end
  end
end

---@param watch Watch
local function report(watch, slot, attached, name)
  local bytes, why = fields.encode(slot, name)
  if not bytes then
    if not watch.faults[name] then warn(slot, attached, name, why) end
    watch.faults[name] = true
    return
  end
  local seen = { [COUNT] = #attached }
  for i, instance in ipairs(attached) do seen[i] = copy(rawget(instance.self, name)) end
  watch.seen[name], head[0], head[1], head[2] = seen, slot, #name, #bytes
  out:putcdata(head, 12):put(name, bytes)
end

-- Again whenever its lists of names may have changed. All of them are then reported anew.
function changes.watch(slot)
  local object = objects.handle(slot)
  if not by_object[object] then
    by_object[object] = { object = object, faults = {} }
    watches[#watches + 1] = by_object[object]
  end
  by_object[object].names, by_object[object].seen = fields.names(slot), {}
end

-- For each change: the slot, the two lengths, the name and the value.
function changes.take()
  local count, kept = #watches, 0
  out:reset()
  for i = 1, count do
    local watch = watches[i]
    local slot, names = watch.object[KEY], watch.names
    if objects.exists(slot) then
      local attached = instances.on[slot] or NONE
      for n = 1, #names do
        if not is_as_seen(attached, names[n], watch.seen[names[n]]) then report(watch, slot, attached, names[n]) end
      end
      kept = kept + 1
      watches[kept] = watch
    else
      by_object[watch.object] = nil
    end
  end
  for i = count, kept + 1, -1 do watches[i] = nil end
  return out:tostring()
end

return changes
