-- Remembers the params that a script passed, for a behavior that has to begin again after a halt for memory.
-- They may be what filled the heap, so only a few bytes are held. The rest last while something else holds them.
local hooks = require("venus.base.hooks")
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local next, type = next, type
local MOST_NAMES, LONGEST_NAME, MOST_BYTES, VALUE_SIZE = 32, 64, 256, 9
local WEAK_VALUES = { __mode = "v" }
-- Keys that no param has: the names that are held weakly, encoded with a copy or false; and whether any were left out.
local COPIES, INCOMPLETE = {}, {}

local passed_params = {}

---@type table<Instance, table>
local kept = setmetatable({}, { __mode = "k" })

-- What is left of `room` beside a copy: less than nothing if it does not fit, or if no copy would be faithful.
local function room_after(value, room)
  local kind, fields = type(value), types.FIELDS[types.name_of(value)]
  room = room - VALUE_SIZE * (fields and #fields or 1) - (kind == "string" and #value or 0)
  if kind ~= "table" then return (fields or key_order.SCALARS[kind]) and room or -1 end
  if debug.getmetatable(value) then return -1 end
  for key, item in next, value do
    if room < 0 or not key_order.SCALARS[type(key)] then return -1 end
    room = room_after(item, room - (type(key) == "string" and VALUE_SIZE + #key or 0))
  end
  return room
end

local function has_few_names(passed)
  local count = 0
  for name in next, passed do
    count = count + 1
    if count > MOST_NAMES or type(name) ~= "string" or #name > LONGEST_NAME then return false end
  end
  return true
end

---@param instance Instance
function passed_params.keep(instance, passed)
  if next(passed) == nil then return end
  local values, copies, room = setmetatable({}, WEAK_VALUES), nil, MOST_BYTES
  values[INCOMPLETE], kept[instance] = not has_few_names(passed) or nil, values
  for _, name in ipairs(values[INCOMPLETE] and {} or key_order.keys(passed, 0)) do
    local value = passed[name]
    local kind = type(value)
    local left = (kind == "number" or kind == "boolean") and room or room_after(value, room)
    if kind ~= "string" or left >= 0 then values[name] = value end
    if left < 0 or not key_order.SCALARS[kind] then
      copies = copies or {}
      copies[name] = left >= 0 and value
    end
    if left >= 0 then room = left end
  end
  values[COPIES] = copies and wire.encode(copies)
end

-- For a param that the host has set since.
function passed_params.forget(instance, name)
  local values = kept[instance]
  if not values then return end
  local copies = values[COPIES] and wire.decode(values[COPIES]) or {}
  values[name], copies[name] = nil, nil
  values[COPIES] = wire.encode(copies)
end

hooks.add({
  relink = function(replace)
    for _, values in pairs(kept) do replace(values) end
    for _, rejections in pairs(objects.rejected) do
      for _, rejection in ipairs(rejections) do replace(rejection.passed) end
    end
  end,
})

-- Gives the params that are still there, and the names of those that are not.
---@return table, string[]
function passed_params.of(instance)
  local values, passed, lost = kept[instance] or {}, {}, {}
  for name, value in next, values do
    if type(name) == "string" then passed[name] = value end
  end
  for name, copy in key_order.entries(values[COPIES] and wire.decode(values[COPIES]) or {}) do
    if type(passed[name]) == "nil" then passed[name], lost[#lost + 1] = copy or nil, not copy and name or nil end
  end
  return passed, values[INCOMPLETE] and { "all" } or lost
end

return passed_params
