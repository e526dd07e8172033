-- `pairs` and `next` for deterministic mode. A traversal goes by the keys that the table had when it began.
local blame = require("venus.base.blame")
local interrupt = require("venus.stdlib.interrupt")
local key_order = require("venus.base.key_order")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")

local next, pairs, rawequal, rawget, type = next, pairs, rawequal, rawget, type
local MOST_TRAVERSALS, MOST_DOUBTS = 64, 10

local ordered = {
  -- The first few lines that went through keys which have no order, for a replay that differs to point at.
  ---@type string[]
  doubts = {},
}

local function note_doubt()
  if #ordered.doubts == MOST_DOUBTS then return end
  local place = blame.prefix(blame.caller()):sub(1, -3)
  for _, known in ipairs(ordered.doubts) do
    if known == place then return end
  end
  table.insert(ordered.doubts, place)
end

-- Those of `next` that are under way, by table: the keys, and how far each has got.
-- One that a script has left must not keep its table alive.
local WEAK = { __mode = "k" }
local traversals, count, phase = setmetatable({}, WEAK), 0, nil

local function begin(t)
  interrupt.check()
  local keys = key_order.keys(t, 0)
  if #keys > 1 and not key_order.covers(keys[#keys - 1]) then note_doubt() end
  return { keys = keys, at = 0 }
end

-- How many of the keys do not come after `key`, which may have been removed.
local function place_of(keys, key)
  local low, high = 0, #keys
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if key_order.before(key, keys[middle]) then high = middle - 1 else low = middle end
  end
  return low
end

local function advance(traversal, t, key)
  local keys, at = traversal.keys, traversal.at
  if not rawequal(keys[at], key) then at = type(key) == "nil" and 0 or place_of(keys, key) end
  for index = at + 1, #keys do
    local value = rawget(t, keys[index])
    if type(value) ~= "nil" then
      traversal.at = index
      return keys[index], value
    end
  end
  return nil
end

local function first(t)
  interrupt.check()
  local least = next(t)
  for key in next, t do
    if key_order.before(key, least) then least = key end
  end
  if type(least) == "nil" then return nil end
  if not key_order.covers(least) and type((next(t, (next(t))))) ~= "nil" then note_doubt() end
  return least, rawget(t, least)
end

function ordered.next(...)
  local t, key = ...
  if type(t) ~= "table" then return next(...) end
  if type(key) == "nil" then
    traversals[t] = nil
    return first(t)
  end
  if phase ~= stack.phase() or not traversals[t] and count >= MOST_TRAVERSALS then
    traversals, count, phase = setmetatable({}, WEAK), 0, stack.phase()
  end
  if not traversals[t] then traversals[t], count = begin(t), count + 1 end
  local found, value = advance(traversals[t], t, key)
  if type(found) ~= "nil" then return found, value end
  traversals[t] = nil
  return nil
end

-- Like the `next` that LuaJIT's `pairs` gives, it also works on any other table.
local function iterator(t, traversal)
  return function(other, key)
    if rawequal(other, t) then return advance(traversal, t, key) end
    return ordered.next(other, key)
  end
end

savable.closure("pairs", iterator(), "t:table traversal:table", iterator)

function ordered.pairs(...)
  local t = ...
  if type(t) ~= "table" then return pairs(...) end
  return iterator(t, begin(t)), t, nil
end

-- An iterator that starts from nil, and goes through the keys that LuaJIT's `next` gives after `key`.
function ordered.rest_of(t, key)
  local keys = {}
  key = next(t, key)
  while type(key) ~= "nil" do
    keys[#keys + 1] = key
    key = next(t, key)
  end
  return iterator(t, { keys = keys, at = 0 })
end

return ordered
