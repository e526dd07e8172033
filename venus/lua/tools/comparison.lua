-- Compares the values of a test's assertion, and words how they differ. Tables are read raw.
local calls = require("venus.limits.calls")
local types = require("venus.base.types")

local LONGEST_TEXT, LONGEST_VALUE, DEEPEST_SHOWN, MOST_DIFFERENCES = 200, 300, 3, 5
local AXES = types.FIELDS

local comparison = {}

-- With as many digits as tell it from its neighbours.
local function show_number(number)
  local text = ("%.14g"):format(number)
  return tonumber(text) == number and text or ("%.17g"):format(number)
end

local function show_text(text)
  local quoted = ("%q"):format(text:sub(1, LONGEST_TEXT)):gsub("\\\n", "\\n")
  return #text > LONGEST_TEXT and ("%s... (%d bytes)"):format(quoted, #text) or quoted
end

local function is_name(key)
  return type(key) == "string" and #key <= LONGEST_TEXT and key:find("^[%a_][%w_]*$")
end

-- Numbers, then strings, then the rest, so that a message is the same in every run.
local function keys_of(a, b)
  local numbers, strings, others = {}, {}, {}
  local function add(key)
    calls.checkpoint()
    local list = type(key) == "number" and numbers or type(key) == "string" and strings or others
    list[#list + 1] = key
  end
  for key in next, a do add(key) end
  for key in next, b or a do
    if type(rawget(a, key)) == "nil" then add(key) end
  end
  table.sort(numbers)
  table.sort(strings)
  table.move(strings, 1, #strings, #numbers + 1, numbers)
  return table.move(others, 1, #others, #numbers + 1, numbers)
end

local show

local function show_table(value, depth)
  if depth == DEEPEST_SHOWN then return "{...}" end
  local parts, length = {}, 0
  for i, key in ipairs(keys_of(value)) do
    if length > LONGEST_VALUE then
      parts[i] = "..."
      break
    end
    local label = rawequal(key, i) and "" or is_name(key) and key .. " = " or "[" .. show(key, depth + 1) .. "] = "
    parts[i] = label .. show(rawget(value, key), depth + 1)
    length = length + #parts[i] + 2
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

function show(value, depth)
  local kind, class = type(value), types.name_of(value)
  if kind == "number" then return show_number(value) end
  if kind == "string" then return show_text(value) end
  if kind == "table" then return show_table(value, depth or 0) end
  if not AXES[class] then return tostring(value) end
  local parts = {}
  for i, axis in ipairs(AXES[class]) do parts[i] = show_number(value[axis]) end
  return ("%s(%s)"):format(class, table.concat(parts, ", "))
end

comparison.show = show

local function is_within(a, b, tolerance)
  return a == b or math.abs(a - b) <= tolerance
end

local function axes_within(a, b, axes, sign, tolerance)
  for _, axis in ipairs(axes) do
    if not is_within(a[axis], sign * b[axis], tolerance) then return false end
  end
  return true
end

local function matches(a, b, tolerance)
  local class = types.name_of(a)
  if type(a) ~= type(b) or class ~= types.name_of(b) then return false end
  if type(a) == "number" then return is_within(a, b, tolerance) end
  if not AXES[class] then return a == b end
  -- A quaternion and its negation are one rotation.
  return axes_within(a, b, AXES[class], 1, tolerance)
    or class == "Quaternion" and axes_within(a, b, AXES[class], -1, tolerance)
end

local function first_unlike_byte(a, b)
  local at = 1
  while a:byte(at) == b:byte(at) do at = at + 1 end
  return at
end

local function contrast(actual, expected)
  local text = ("expected %s, got %s"):format(show(expected), show(actual))
  if type(actual) ~= "string" or type(expected) ~= "string" or #actual <= LONGEST_TEXT then return text end
  return ("%s; they differ from byte %d"):format(text, first_unlike_byte(actual, expected))
end

local function walk(search, actual, expected, path)
  calls.checkpoint()
  local found = search.found
  if type(actual) ~= "table" or type(expected) ~= "table" then
    if matches(actual, expected, search.tolerance) then return end
    found[#found + 1] = ("at %s: %s"):format(path:sub(-LONGEST_TEXT), contrast(actual, expected))
    return
  end
  local met = search.met[actual] or {}
  if met[expected] then return end
  search.met[actual], met[expected] = met, true
  for _, key in ipairs(keys_of(actual, expected)) do
    if #found == MOST_DIFFERENCES then return end
    local step = is_name(key) and "." .. key or "[" .. show(key) .. "]"
    walk(search, rawget(actual, key), rawget(expected, key), path .. step)
  end
end

-- Nil if they are alike to within `tolerance`, and else both values, with the first few places where tables differ.
---@return string? summary
---@return string? places each on a new line
function comparison.difference(actual, expected, tolerance)
  local search = { found = {}, met = {}, tolerance = tolerance }
  walk(search, actual, expected, "")
  if not search.found[1] then return nil end
  local tables = type(actual) == "table" and type(expected) == "table"
  return contrast(actual, expected), tables and "\n" .. table.concat(search.found, "\n") or ""
end

return comparison
