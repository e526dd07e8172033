-- A list of numbers, strings and booleans as MessagePack. Python would take longer to read the list item by item than
-- all the rest of a save takes.
local buffer = require("string.buffer")
local ffi = require("ffi")

local band, rshift, type = bit.band, bit.rshift, type
local FALSE, TRUE, SHORT_BYTES, BYTES, DOUBLE, WHOLE, LIST = 0xc2, 0xc3, 0xc4, 0xc6, 0xcb, 0xce, 0xdd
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

return function(list)
  local out = buffer.new()
  put_sized(out, LIST, #list)
  for i = 1, #list do
    local item = list[i]
    if type(item) == "number" then
      put_number(out, item)
    elseif type(item) == "boolean" then
      put_byte(out, item and TRUE or FALSE)
    elseif #item < 256 then
      put_byte(out, SHORT_BYTES)
      put_byte(out, #item)
      out:put(item)
    else
      put_sized(out, BYTES, #item)
      out:put(item)
    end
  end
  return out:tostring()
end
