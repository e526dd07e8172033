-- Reads "#rrggbb" and "#rgb", each with or without alpha.
-- It uses no pattern and no `tonumber`, which the JIT cannot compile.
local byte = string.byte

local HASH, DIGITS = byte("#"), {}
for value = 0, 15 do DIGITS[byte(("%x"):format(value))], DIGITS[byte(("%X"):format(value))] = value, value end
-- By the text's length.
local WIDTHS = { [4] = 1, [5] = 1, [7] = 2, [9] = 2 }

local function channel(text, index, width)
  local high, low = DIGITS[byte(text, index * width - width + 2)], DIGITS[byte(text, index * width + 1)]
  return high and low and (16 * high + low) / 255
end

-- Gives the four channels, or nothing if it is not such a text.
return function(text)
  local width = WIDTHS[#text]
  if not width or byte(text) ~= HASH then return end
  local r, g, b = channel(text, 1, width), channel(text, 2, width), channel(text, 3, width)
  local a = #text == 3 * width + 1 and 1 or channel(text, 4, width)
  if r and g and b and a then return r, g, b, a end
end
