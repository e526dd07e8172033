-- Reads "#rrggbb" and "#rrggbbaa". Not with a pattern or `tonumber`, which the JIT cannot compile.
local byte = string.byte

local HASH, DIGITS = byte("#"), {}
for value = 0, 15 do DIGITS[byte(("%x"):format(value))], DIGITS[byte(("%X"):format(value))] = value, value end

local function channel(text, at)
  local high, low = DIGITS[byte(text, at) or 0], DIGITS[byte(text, at + 1) or 0]
  return high and low and (16 * high + low) / 255
end

-- Gives the four channels, or nothing if it is not such a text.
return function(text)
  local r, g, b, a = channel(text, 2), channel(text, 4), channel(text, 6), #text == 7 and 1 or channel(text, 8)
  if r and g and b and a and #text <= 9 and byte(text) == HASH then return r, g, b, a end
end
