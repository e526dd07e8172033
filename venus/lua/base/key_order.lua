-- Orders of keys and records that are the same in every process, however a table was built.
local config = require("venus.config")
local types = require("venus.base.types")

local istype, next, sort, type, KEY = require("ffi").istype, next, table.sort, type, types.KEY

local key_order = {
  -- The types that are nothing but their value, each with its rank.
  SCALARS = { number = 1, string = 2, boolean = 3 },
  -- What ranks a handle among those of its class. It is kept only in deterministic mode, and outlives the object.
  ---@type table<ffi.cdata*, number>
  ordinals = setmetatable({}, { __mode = "k" }),
  -- What ranks those with one ordinal, such as an object's colliders. Only their order means anything.
  ---@type table<ffi.cdata*, number>
  turns = setmetatable({}, { __mode = "k" }),
}

local ordinals, turns, RANKS = key_order.ordinals, key_order.turns, key_order.SCALARS
local last_turn = 0
local HANDLE, OTHER = 4, 5

local function rank_of(key)
  return RANKS[type(key)] or types.is_handle(key) and HANDLE or OTHER
end

-- Call it as a handle is made.
function key_order.note(handle, ordinal)
  if config.deterministic then ordinals[handle] = ordinal end
end

-- Call it as a component's handle is made, and again as it goes stale. A restore gives the turn.
function key_order.take_turn(handle, turn)
  if not config.deterministic then return end
  turns[handle] = turn or last_turn + 1
  last_turn = math.max(last_turn, turns[handle])
end

-- Whether it is a number, a string, a boolean or a handle. Any other key comes last, by its address.
function key_order.covers(key)
  return rank_of(key) ~= OTHER
end

-- Whether its place outlasts a restore. Without ordinals, the only handles for which it does are living objects'.
function key_order.is_lasting(key)
  local rank = rank_of(key)
  if rank ~= HANDLE or ordinals[key] then return rank ~= OTHER end
  return key[KEY] ~= 0 and (istype(types.GameObject, key) or istype(types.UIObject, key))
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
  if turns[a] ~= turns[b] and (a[KEY] == 0) == (b[KEY] == 0) then return (turns[a] or 0) < (turns[b] or 0) end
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
