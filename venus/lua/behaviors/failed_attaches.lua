-- Remembers the attaches that were rejected, so that a reload can make them. They go with their object.
local objects = require("venus.base.objects")
local oldest_first = require("venus.base.key_order").oldest_first
local wire = require("venus.base.wire")

local gsub, lower = string.gsub, string.lower
local MOST_PER_OBJECT, LONGEST_NAME = 32, 1024

---@class FailedAttach
---@field slot integer
---@field serial integer
---@field attachment Attachment
---@field passed table? the params that a script gave to `Prefab.Instantiate`
---@field values table? the attachment's params, if they may have handles: the wire has only slots, which are reused
---@field key string the same for the usual spellings of a script

local failed_attaches = {}

local rejected, serial = objects.rejected, 0

local function key_of(name)
  return (gsub(gsub(gsub(lower(name), "^game:", ""), "\\", "/"), "%.lua$", ""))
end

-- Drops what a script or the host asked for earlier, now that it has asked again. A file's attaches each count.
function failed_attaches.supersede(slot, name)
  local list, key = rejected[slot], key_of(name)
  for i = #list, 1, -1 do
    if list[i].key == key and not list[i].attachment.file then return table.remove(list, i).serial end
  end
end

---@param attachment Attachment
function failed_attaches.add(slot, attachment, passed)
  if #attachment.name > LONGEST_NAME then return end
  local list = rejected[slot] or {}
  rejected[slot], serial = list, serial + 1
  local first = not attachment.file and failed_attaches.supersede(slot, attachment.name)
  if #list < MOST_PER_OBJECT then
    local key = key_of(attachment.name)
    list[#list + 1] = { slot = slot, serial = first or serial, attachment = attachment, passed = passed, key = key }
    if attachment.params and attachment.has_handles then list[#list].values = wire.decode(attachment.params) end
  end
end

---@param rejection FailedAttach
function failed_attaches.remove(rejection)
  local list = rejected[rejection.slot] or {}
  for i = #list, 1, -1 do
    if list[i] == rejection then table.remove(list, i) end
  end
  if not list[1] then rejected[rejection.slot] = nil end
end

-- In the order they were asked for.
---@return FailedAttach[]
function failed_attaches.all()
  local all = {}
  for _, list in pairs(rejected) do table.move(list, 1, #list, #all + 1, all) end
  return oldest_first(all)
end

return failed_attaches
