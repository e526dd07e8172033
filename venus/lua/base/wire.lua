-- Values as bytes, for crossing to and from Python. `_vm/wire.py` is the other end.
-- Tables are read raw, so no script code runs here.
local ffi = require("ffi")
local buffer = require("string.buffer")
local new_table = require("table.new")
local blame = require("venus.base.blame")
local config = require("venus.config")
local instances = require("venus.base.instances")
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")

local TAG, DEEPEST, LARGEST, KEY = config.wire.tags, config.wire.deepest, config.wire.largest, types.KEY
local cast, istype, next, type = ffi.cast, ffi.istype, next, type

-- Every value starts with its tag and one number: the value, a length or an index. Some have more numbers.
local Record = ffi.typeof("struct __attribute__((packed)) { uint8_t tag; double a, b, c, d; }")
local RecordPointer, Bytes, Slots = ffi.typeof("const $ *", Record), ffi.typeof("const char *"), ffi.typeof("int32_t *")
local HEAD, MORE = 9, 8

local wire = {}

local out, record = buffer.new(), Record()

local function head(tag, number, more)
  record.tag, record.a = tag, number
  out:putcdata(record, HEAD + MORE * more)
end

local function put_cdata(value)
  if istype(types.Vector3, value) then
    record.b, record.c = value.y, value.z
    head(TAG.Vector3, value.x, 2)
  elseif istype(types.GameObject, value) or istype(types.UIObject, value) then
    record.b = 0
    head(istype(types.UIObject, value) and TAG.UIObject or TAG.GameObject, value[KEY], 1)
  elseif istype(types.Quaternion, value) then
    record.b, record.c, record.d = value.y, value.z, value.w
    head(TAG.Quaternion, value.x, 3)
  elseif istype(types.Vector2, value) then
    record.b = value.y
    head(TAG.Vector2, value.x, 1)
  elseif istype(types.Color, value) then
    record.b, record.c, record.d = value.g, value.b, value.a
    head(TAG.Color, value.r, 3)
  elseif istype(types.Behavior, value) then
    local instance = instances.all[value[KEY]]
    record.b = instance and instance.serial or 0
    head(TAG.Behavior, value[KEY], 1)
  else
    return types.describe(value) .. " cannot be passed to the host"
  end
end

local function is_key(key)
  local kind = type(key)
  return kind == "string" or kind == "number" or kind == "boolean"
    or istype(types.GameObject, key) or istype(types.UIObject, key) or istype(types.Behavior, key)
end

local put

local function put_list(list, count, depth)
  head(TAG.LIST, count, 0)
  for i = 1, count do
    local why = put(rawget(list, i), depth + 1)
    if why then return why end
  end
end

local function put_table(value, depth)
  local count, highest = 0, 0
  for key in next, value do
    count = count + 1
    highest = type(key) == "number" and key >= 1 and key % 1 == 0 and math.max(highest, key) or math.huge
  end
  if highest == count then return put_list(value, count, depth) end
  head(TAG.MAP, count, 0)
  for key, item in (config.deterministic and key_order.entries or pairs)(value) do
    if not is_key(key) then return types.describe(key) .. " cannot be a key of a table passed to the host" end
    local why = put(key, depth + 1) or put(item, depth + 1)
    if why then return why end
  end
end

-- Returns the reason if the value cannot cross.
function put(value, depth)
  local kind = type(value)
  if #out + (kind == "string" and #value or 0) > LARGEST then
    return ("the value is over the limit of %d MB that may be passed to the host"):format(LARGEST / 2 ^ 20)
  elseif kind == "number" then
    head(TAG.NUMBER, value, 0)
  elseif kind == "string" then
    head(TAG.STRING, #value, 0)
    out:put(value)
  elseif kind == "nil" or kind == "boolean" then
    head(value and TAG.TRUE or value == false and TAG.FALSE or TAG.NIL, 0, 0)
  elseif kind ~= "table" then
    return put_cdata(value)
  elseif depth == DEEPEST then
    return ("the table contains itself, or nests past the limit of %d levels"):format(DEEPEST)
  else
    return put_table(value, depth)
  end
end

local function finish(why)
  local bytes = not why and out:tostring()
  if #out > 65536 then out:free() end
  return bytes, why
end

-- Gives the bytes, or false and the reason.
function wire.try_encode(value)
  out:reset()
  return finish(put(value, 0))
end

function wire.encode(value)
  local bytes, why = wire.try_encode(value)
  if not bytes then blame.raise(why) end
  return bytes
end

-- As a list that may hold nils.
function wire.try_encode_all(...)
  out:reset()
  return finish(put_list({ ... }, select("#", ...), 0))
end

function wire.encode_all(...)
  local bytes, why = wire.try_encode_all(...)
  if not bytes then blame.raise(why) end
  return bytes
end

local function take(at, into)
  local item = cast(RecordPointer, at)
  local tag, a = item.tag, item.a
  at = at + HEAD
  if tag == TAG.NUMBER then return a, at end
  if tag == TAG.STRING then return ffi.string(at, a), at + a end
  if tag == TAG.MAP then
    local map = into or new_table(0, a)
    for _ = 1, a do
      local key
      key, at = take(at)
      map[key], at = take(at)
    end
    return map, at
  elseif tag == TAG.LIST then
    local list = new_table(a, 0)
    for i = 1, a do list[i], at = take(at) end
    return list, at
  end
  if tag == TAG.NIL then return nil, at end
  if tag == TAG.TRUE or tag == TAG.FALSE then return tag == TAG.TRUE, at end
  if tag == TAG.Vector2 then return types.Vector2(a, item.b), at + MORE end
  if tag == TAG.Vector3 then return types.Vector3(a, item.b, item.c), at + 2 * MORE end
  if tag == TAG.Quaternion then return types.Quaternion(a, item.b, item.c, item.d), at + 3 * MORE end
  if tag == TAG.Color then return types.Color(a, item.b, item.c, item.d), at + 3 * MORE end
  if tag == TAG.Behavior then
    local instance = instances.all[a]
    if not (instance and instance.serial == item.b) then instance = instances.moved[item.b] end
    return instance and instance.handle or types.Behavior(0), at + MORE
  end
  return objects.handle(a) or objects.null[tag == TAG.UIObject and types.UIObject or types.GameObject], at + MORE
end

-- A pointer keeps no string alive, and compiled code drops a local after its last use.
local reading = {} -- luacheck: ignore 241

-- Given `into`, a map's pairs are put there.
function wire.decode(bytes, into)
  reading[1] = bytes
  local value = take(cast(Bytes, bytes), into)
  reading[1] = nil
  return value
end

---@return integer[]
function wire.slots(bytes)
  reading[1] = bytes
  local count, packed = #bytes / 4, cast(Slots, bytes)
  local slots = new_table(count, 0)
  for i = 1, count do slots[i] = packed[i - 1] end
  reading[1] = nil
  return slots
end

return wire
