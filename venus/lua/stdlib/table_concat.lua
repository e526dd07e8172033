-- `table.concat`, which finds the size of a long result before it asks for the memory.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local coerce = require("venus.stdlib.coerce")

local band, concat, int32, rawget, type = bit.band, table.concat, coerce.int32, rawget, type

-- So few elements can do no more than one `..` expression can, and the heap's cap bounds both.
local SHORT = 8
-- For one call of the builtin, which takes up to a microsecond to format a number or to fill a fresh kilobyte.
local BATCH_ELEMENTS, BATCH_BYTES = 2 ^ 15, 2 ^ 25

-- The least size of the elements together, or nil and the index of one that cannot be joined.
local function measure(t, first, last)
  local bytes = 0
  for i = first, last do
    if alarm[band(i, 3)] then calls.poll() end
    local value = rawget(t, i)
    if type(value) == "string" then
      bytes = bytes + #value
    elseif type(value) == "number" then
      bytes = bytes + 1
    else
      return nil, i
    end
  end
  return bytes
end

local function in_batches(t, separator, first, last, size)
  local batches = {}
  for i = first, last, size do
    batches[#batches + 1] = concat(t, separator, i, math.min(i + size - 1, last))
    calls.checkpoint()
  end
  return (concat(batches, separator))
end

local function long_concat(t, separator, first, last)
  local bytes, invalid = measure(t, first, last)
  if not bytes then return concat(t, "", invalid, invalid) end
  local count = last - first + 1
  bytes = bytes + (count - 1) * #separator
  calls.reserve(bytes)
  if count <= BATCH_ELEMENTS and bytes <= BATCH_BYTES then return (concat(t, separator, first, last)) end
  return in_batches(t, separator, first, last, math.min(BATCH_ELEMENTS, math.ceil(count * BATCH_BYTES / bytes)))
end

return function(...)
  local t, separator, first, last = ...
  if type(t) ~= "table" or first == nil and last == nil and #t <= SHORT then return concat(...) end
  first, last = int32(first, 1), int32(last, #t)
  if separator == nil or type(separator) == "number" then separator = (separator or "") .. "" end
  if not (first and last and type(separator) == "string") then return concat(...) end
  if last - first < SHORT then return concat(t, separator, first, last) end
  return long_concat(t, separator, first, last)
end
