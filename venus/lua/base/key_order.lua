-- Orders of keys and records that are the same in every process, however a table was built.
local config = require("venus.config")
local types = require("venus.base.types")

local next, sort, type, KEY = next, table.sort, type, types.KEY

local key_order = {
  -- The types that are nothing but their value, each with its rank.
  SCALARS = { number = 1, string = 2, boolean = 3 },
  -- What ranks a handle among those of its class. It is kept only in deterministic mode, and outlives the object.
  ---@type table<ffi.cdata*, number>
  ordinals = setmetatable({}, { __mode = "k" }),
}

local ordinals, RANKS = key_order.ordinals, key_order.SCALARS
local HANDLE, OTHER = 4, 5

local function rank_of(key)
  return RANKS[type(key)] or types.is_handle(key) and HANDLE or OTHER
end

-- Call it as a handle is made.
function key_order.note(handle, ordinal)
  if config.deterministic then ordinals[handle] = ordinal end
end

-- Whether it is a number, a string, a boolean or a handle. Any other key comes last, by its address.
function key_order.covers(key)
  return rank_of(key) ~= OTHER
end

function key_order.before(a, b)
  local rank, other = rank_of(a), rank_of(b)
  if rank ~= other then return rank < other end
  if rank <= RANKS.string then return a < b end
  if rank == RANKS.boolean then return b and not a end
  if rank == OTHER then return ("%p"):format(a) < ("%p"):format(b) end
  local class, other_class = types.name_of(a), types.name_of(b)
  if class ~= other_class then return class < other_class end
  if ordinals[a] ~= ordinals[b] then return (ordinals[a] or 0) < (ordinals[b] or 0) end
  return a[KEY] < b[KEY]
end

-- Sorted, without the keys from 1 to `skipped`.
function key_order.keys(t, skipped)
  local keys, count, kind, mixed, rising = {}, 0, nil, false, true
  for key in next, t do
    local is = type(key)
    if not (is == "number" and key >= 1 and key <= skipped and key % 1 == 0) then
      kind = kind or is
      mixed = mixed or is ~= kind or is ~= "number" and is ~= "string"
      rising = rising and not mixed and (count == 0 or keys[count] < key)
      count = count + 1
      keys[count] = key
    end
  end
  if not rising then sort(keys, mixed and key_order.before or nil) end
  return keys
end

local function is_older(a, b)
  return a.serial < b.serial
end

-- Sorts records that have a serial number, such as behaviors, and gives the list.
function key_order.oldest_first(list)
  sort(list, is_older)
  return list
end

-- Like `pairs`, for trusted code that does not change the table.
function key_order.entries(t)
  local keys, at = key_order.keys(t, 0), 0
  return function()
    at = at + 1
    return keys[at], rawget(t, keys[at])
  end
end

return key_order
