-- Writes the heap's list as MessagePack, and hands it to Python's spool piece by piece, so Lua never holds much of it.
-- A thing's head comes before its items and is known only after them, so those of a large one go to the next place.
local buffer = require("string.buffer")
local ffi = require("ffi")
local python = require("venus.base.python")

local band, rshift, type = bit.band, bit.rshift, type
local FALSE, TRUE, SHORT_BYTES, BYTES, DOUBLE, WHOLE, LIST = 0xc2, 0xc3, 0xc4, 0xc6, 0xcb, 0xce, 0xdd
local PIECE = 2 ^ 17
local double = ffi.new("union { double number; uint8_t bytes[8]; }")

local function put_byte(out, byte)
  out:reserve(1)[0] = byte
  out:commit(1)
end

local function put_sized(out, tag, n)
  local at = out:reserve(5)
  at[0], at[1], at[2] = tag, rshift(n, 24), band(rshift(n, 16), 255)
  at[3], at[4] = band(rshift(n, 8), 255), band(n, 255)
  out:commit(5)
end

local function put_number(out, n)
  if n >= 0 and n < 2 ^ 31 and n % 1 == 0 then
    if n < 128 then put_byte(out, n) else put_sized(out, WHOLE, n) end
    return
  end
  local at, bytes = out:reserve(9), double.bytes
  double.number, at[0] = n, DOUBLE
  for i = 1, 8 do at[i] = bytes[8 - i] end
  out:commit(9)
end

local function put_length(out, length)
  if length >= 256 then return put_sized(out, BYTES, length) end
  put_byte(out, SHORT_BYTES)
  put_byte(out, length)
end

-- Python reads a string or a buffer where it lies.
local function send(place, bytes)
  python.ask("spool", place, tonumber(ffi.cast("uintptr_t", ffi.cast("const char *", bytes))), #bytes)
  if type(bytes) ~= "string" then bytes:reset() end
end

---@class Packer
---@field done string.buffer whole things
---@field tags string.buffer of the thing that is being written
---@field items string.buffer likewise
---@field place integer in the spool, of `done`
---@field spilled boolean whether the spool has some of those items
---@field count integer of all heads and items
local Packer = {}
Packer.__index = Packer

---@return Packer
function Packer.new()
  return setmetatable({
    done = buffer.new(), tags = buffer.new(), items = buffer.new(), place = 1, spilled = false, count = 0,
  }, Packer)
end

function Packer:spill(bytes)
  self.spilled = true
  send(self.place + 1, bytes)
end

-- Takes a number, a string or a boolean.
function Packer:put(tag, item)
  local items = self.items
  self.tags:put(tag)
  if type(item) == "number" then
    put_number(items, item)
  elseif type(item) == "boolean" then
    put_byte(items, item and TRUE or FALSE)
  else
    put_length(items, #item)
    if #item > PIECE then
      self:spill(items)
      self:spill(item)
    else
      items:put(item)
    end
  end
  if #items > PIECE then self:spill(items) end
end

-- Ends a thing.
function Packer:close(kind)
  local done, tags, items = self.done, self.tags, self.items
  self.count = self.count + 1 + #tags
  put_length(done, 1 + #tags)
  done:put(kind)
  if self.spilled then
    send(self.place, done)
    send(self.place, tags)
    self.place, self.spilled = self.place + 1, false
  end
  done:put(tags, items)
  tags:reset()
  items:reset()
  if #done > PIECE then send(self.place, done) end
end

function Packer:finish()
  send(self.place, self.done)
  put_sized(self.done, LIST, self.count)
  send(0, self.done)
  self.tags:free()
end

return Packer
