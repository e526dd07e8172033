-- Scripts' values as they travel between machines: plain data, vectors, and shared objects by their ids.
-- Equal values give equal bytes. Tables are read raw, so no script's code runs. Decoding trusts nothing.
local ffi = require("ffi")
local buffer = require("string.buffer")
local key_order = require("venus.base.key_order")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local types = require("venus.base.types")

local byte, char, floor, sub, type = string.byte, string.char, math.floor, string.sub, type
local istype, KEY = ffi.istype, types.KEY

local NIL, FALSE, TRUE, WHOLE, NEGATIVE, NUMBER, STRING, TABLE, OBJECT, FIRST_VECTOR = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
local VECTORS = { "Vector2", "Vector3", "Quaternion", "Color" }
local TAG_OF = {}
for i, name in ipairs(VECTORS) do TAG_OF[name] = FIRST_VECTOR + i - 1 end
local DEEPEST, LARGEST, MOST_WHOLE = 16, 16384, 2 ^ 49
local NOT_FINITE = "NaN and infinity cannot be sent to the server"

local values = {
  -- Whether the last decoding met an object that this end does not have, and gave nil for it.
  lacked = false,
}

local id_of, slot_of = python.quick("network.id_of"), python.quick("network.slot_of")
local cell = ffi.new("union { double number; uint32_t words[2]; }")

-- A fault is thrown as this, so that it is told from the engine's own errors, which must go on.
local fault = {}

local function fail(why)
  fault.why = why
  error(fault)
end

local function attempt(fn, ...)
  local ok, a, b = pcall(fn, ...)
  if ok then return true, a, b end
  if not rawequal(a, fault) then error(a, 0) end
  return false, fault.why
end

local out, only_finite, room = buffer.new(), false, 0

local function put_whole(n)
  while n >= 128 do
    out:put(char(128 + n % 128))
    n = floor(n / 128)
  end
  out:put(char(n))
end

local function put_double(n)
  if only_finite and n * 0 ~= 0 then fail(NOT_FINITE) end
  cell.number = n
  if n ~= n then cell.words[0], cell.words[1] = 0, 0x7ff80000 end
  out:putcdata(cell, 8)
end

local function object_id(object)
  if object[KEY] == 0 then return 0 end
  id_of(object[KEY])
  local id = python.results[1]
  if id == 0 and objects.exists(object[KEY]) then
    fail(python.ask("path", object[KEY]) .. " cannot be sent, since it is not networked")
  end
  return id
end

local function need_room(size)
  if #out + size > room then fail(("it is over the limit of %d KB that can be sent"):format(room / 1024)) end
end

local put

local function put_table(t, depth)
  if depth == DEEPEST then fail(("a table contains itself, or nests past the limit of %d levels"):format(DEEPEST)) end
  local count, listed = 0, 0
  for _ in next, t do
    count = count + 1
    need_room(count)
  end
  while type(rawget(t, listed + 1)) ~= "nil" do listed = listed + 1 end
  out:put(char(TABLE))
  put_whole(listed)
  put_whole(count - listed)
  for i = 1, listed do put(rawget(t, i), depth + 1) end
  if count == listed then return end
  local keys, ids = key_order.keys(t, listed), nil
  for _, key in ipairs(keys) do
    if istype(types.GameObject, key) then
      ids = ids or {}
      ids[key] = object_id(key)
    elseif not key_order.SCALARS[type(key)] then
      fail(types.describe(key) .. " cannot be a key of a table that is sent")
    end
  end
  if ids then -- Slots differ from end to end.
    table.sort(keys, function(a, b)
      if ids[a] and ids[b] then return ids[a] < ids[b] end
      return key_order.before(a, b)
    end)
  end
  for _, key in ipairs(keys) do
    put(key, depth + 1)
    put(rawget(t, key), depth + 1)
  end
end

function put(value, depth)
  local kind = type(value)
  if kind == "number" and value % 1 == 0 and value > -MOST_WHOLE and value < MOST_WHOLE then
    out:put(char(value < 0 and NEGATIVE or WHOLE))
    put_whole(math.abs(value))
  elseif kind == "number" then
    out:put(char(NUMBER))
    put_double(value)
  elseif kind == "string" then
    need_room(#value)
    out:put(char(STRING))
    put_whole(#value)
    out:put(value)
  elseif kind == "nil" or kind == "boolean" then
    out:put(char(kind == "nil" and NIL or value and TRUE or FALSE))
  elseif kind == "table" then
    put_table(value, depth)
  elseif istype(types.GameObject, value) then
    out:put(char(OBJECT))
    put_whole(object_id(value))
  else
    local class = types.name_of(value)
    if not TAG_OF[class] then
      fail(types.describe(value) .. " cannot be sent; only plain data, vectors and networked objects can")
    end
    out:put(char(TAG_OF[class]))
    for _, axis in ipairs(types.FIELDS[class]) do put_double(value[axis]) end
  end
  need_room(0)
end

local function put_list(list, count)
  for i = 1, count do put(rawget(list, i), 0) end
  return out:tostring()
end

-- The first `count` items, which may be nil. Gives the bytes, or nil and the reason.
---@param finite boolean? whether NaN and infinity are refused
---@param largest integer? in bytes
---@return string?, string?
function values.encode_list(list, count, finite, largest)
  out:reset()
  only_finite, room = finite, largest or LARGEST
  local ok, result = attempt(put_list, list, count)
  if ok then return result end
  return nil, result
end

function values.encode_all(finite, ...)
  return values.encode_list({ ... }, select("#", ...), finite)
end

function values.encode(value, finite, largest)
  return values.encode_list({ value }, 1, finite, largest)
end

local function find_slot(id)
  slot_of(id)
  return python.results[1]
end

local text, at, find = "", 1, find_slot

local function take_byte()
  at = at + 1
  return byte(text, at - 1) or fail("it is cut short")
end

local function take_whole()
  local n, unit = 0, 1
  for _ = 1, 7 do
    local part = take_byte()
    n, unit = n + part % 128 * unit, unit * 128
    if part < 128 then return n end
  end
  fail("a number is too long")
end

local function take_text(size)
  if size > #text - at + 1 then fail("it is cut short") end
  at = at + size
  return sub(text, at - size, at - 1)
end

-- LuaJIT would take some NaNs for pointers, so none is ever read as a number.
local function take_double()
  ffi.copy(cell, take_text(8), 8)
  local high = cell.words[1]
  if bit.band(high, 0x7ff00000) ~= 0x7ff00000 then return cell.number end
  if only_finite then fail(NOT_FINITE) end
  if cell.words[0] ~= 0 or bit.band(high, 0xfffff) ~= 0 then return 0 / 0 end
  return high >= 0x80000000 and -math.huge or math.huge
end

local function take(depth)
  local tag = take_byte()
  if tag == NIL then return nil end
  if tag <= TRUE then return tag == TRUE end
  if tag == WHOLE then return take_whole() end
  if tag == NEGATIVE then return 0 - take_whole() end
  if tag == NUMBER then return take_double() end
  if tag == STRING then return take_text(take_whole()) end
  if tag == OBJECT then
    local id = take_whole()
    local slot = find(id)
    values.lacked = values.lacked or slot == 0 and id ~= 0
    return objects.handle(slot)
  elseif tag == TABLE then
    if depth == DEEPEST then fail(("it nests past the limit of %d levels"):format(DEEPEST)) end
    local t, listed = {}, take_whole()
    local others = take_whole()
    for i = 1, listed do t[i] = take(depth + 1) end
    for _ = 1, others do
      local key_tag = byte(text, at)
      local key = take(depth + 1)
      local item = take(depth + 1)
      if key_tag ~= OBJECT and (key ~= key or not key_order.SCALARS[type(key)]) then fail("a key is wrong") end
      if type(key) ~= "nil" then t[key] = item end
    end
    return t
  end
  local class = VECTORS[tag - FIRST_VECTOR + 1] or fail("a value is of no type")
  local vector = types[class]()
  for _, axis in ipairs(types.FIELDS[class]) do vector[axis] = take_double() end
  return vector
end

local function take_list()
  local list, count = {}, 0
  while at <= #text do
    count = count + 1
    list[count] = take(0)
  end
  return list, count
end

-- Gives true, the values and their number; or false and the reason.
---@param slot_for (fun(id: integer): integer)? for a sender who may not name every object
---@return boolean, any, integer?
function values.decode_all(bytes, finite, slot_for)
  text, at, only_finite, values.lacked, find = bytes, 1, finite, false, slot_for or find_slot
  local ok, result, count = attempt(take_list)
  text = ""
  return ok, result, count
end

-- Gives true and the value, or false and the reason.
function values.decode(bytes, finite)
  local ok, result, count = values.decode_all(bytes, finite)
  if not ok then return false, result end
  if count ~= 1 then return false, "it is not one value" end
  return true, result[1]
end

return values
