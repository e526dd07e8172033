-- Remembers the attaches that were rejected, so that a reload can make them. They go with their object.
local objects = require("venus.objects")
local oldest_first = require("venus.order").oldest_first

local gsub, lower = string.gsub, string.lower
local MOST_PER_OBJECT, LONGEST_NAME = 32, 1024

---@class Rejection
---@field slot integer
---@field serial integer
---@field order Order
---@field passed table? the params that a script gave to `Prefab.Instantiate`
---@field key string the same for the usual spellings of a script

local rejections = {}

local rejected, serial = objects.rejected, 0

local function key_of(name)
  return (gsub(gsub(gsub(lower(name), "^game:", ""), "\\", "/"), "%.lua$", ""))
end

-- Drops what a script or the host asked for earlier, now that it has asked again. A layout's attaches each count.
function rejections.supersede(slot, name)
  local list, key = rejected[slot], key_of(name)
  for i = #list, 1, -1 do
    if list[i].key == key and not list[i].order.file then return table.remove(list, i).serial end
  end
end

---@param order Order
function rejections.add(slot, order, passed)
  if #order.name > LONGEST_NAME then return end
  local list = rejected[slot] or {}
  rejected[slot], serial = list, serial + 1
  local first = not order.file and rejections.supersede(slot, order.name)
  if #list < MOST_PER_OBJECT then
    local key = key_of(order.name)
    list[#list + 1] = { slot = slot, serial = first or serial, order = order, passed = passed, key = key }
  end
end

---@param rejection Rejection
function rejections.remove(rejection)
  local list = rejected[rejection.slot] or {}
  for i = #list, 1, -1 do
    if list[i] == rejection then table.remove(list, i) end
  end
  if not list[1] then rejected[rejection.slot] = nil end
end

-- In the order they were asked for.
---@return Rejection[]
function rejections.all()
  local all = {}
  for _, list in pairs(rejected) do table.move(list, 1, #list, #all + 1, all) end
  return oldest_first(all)
end

return rejections
