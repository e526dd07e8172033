-- Searching for plain text, with the alarm checked at each place where it might be.
local ffi = require("ffi")
local alarm = require("venus.base.alarm").cells
local watch = require("venus.stdlib.string_watch")

local band, cast, find, sub = bit.band, ffi.cast, string.find, string.sub

ffi.cdef("int memcmp(const void *, const void *, size_t);")
local memcmp, BYTES = ffi.C.memcmp, ffi.typeof("const char *")

local plain = {}

-- Whether `s` has at `at` the `length` bytes that `text` has at `from`. Cutting them out to compare would copy them.
function plain.repeats(s, at, text, from, length)
  return at + length - 1 <= #s and memcmp(cast(BYTES, s) + (at - 1), cast(BYTES, text) + (from - 1), length) == 0
end

function plain.find(s, text, from)
  if text == "" then return from, from - 1 end
  local first, last, turn = sub(text, 1, 1), #s - #text + 1, 0
  local at = find(s, first, from, true)
  while at and at <= last do
    if plain.repeats(s, at, text, 1, #text) then return at, at + #text - 1 end
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(s) end
    at = find(s, first, at + 1, true)
  end
  return nil
end

return plain
