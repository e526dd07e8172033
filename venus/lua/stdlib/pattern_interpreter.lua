-- Matches any pattern, however long or malformed, and checks the alarm at every step.
-- It tries things in LuaJIT's order and nests where LuaJIT does, so the same errors come at the same moments.
local alarm = require("venus.base.alarm").cells
local blame = require("venus.base.blame")
local plain = require("venus.stdlib.string_plain")
local syntax = require("venus.stdlib.pattern_syntax")
local watch = require("venus.stdlib.string_watch")

local band, byte, read, sub = bit.band, string.byte, syntax.read, string.sub

local DEEPEST = 200
-- In place of a capture's length.
local UNFINISHED, POSITION = -1, -2

---@class Attempt
---@field s string
---@field body string
---@field count integer the captures so far
---@field starts integer[]
---@field lengths integer[]
---@field error string?

local turn = 0

local function guard(s)
  turn = band(turn + 1, 3)
  if alarm[turn] then watch.poll(s) end
end

-- Ends the attempt as a match would. The error is raised once that has unwound, near enough to find the script's line.
local function refuse(attempt, message)
  attempt.error = message
  return 0
end

local function accepts(kind, value, s, i)
  if i > #s then return false end
  if kind == "set" then return value[byte(s, i)] == 1 end
  return kind == "any" or value == byte(s, i)
end

local function after_balance(s, i, pair)
  local open, close = byte(pair, 1, 2)
  if byte(s, i) ~= open then return nil end
  local level = 1
  for at = i + 1, #s do
    guard(s)
    local code = byte(s, at)
    level = level + (code == close and -1 or code == open and 1 or 0)
    if level == 0 then return at + 1 end
  end
  return nil
end

local function is_finished(attempt, number)
  return number >= 1 and number <= attempt.count and attempt.lengths[number] ~= UNFINISHED
end

local function after_reference(attempt, i, number)
  local length = attempt.lengths[number]
  return length ~= POSITION and plain.repeats(attempt.s, i, attempt.s, attempt.starts[number], length) and i + length
end

local match

local function open_capture(attempt, i, at, depth, length)
  local number = attempt.count + 1
  if number > syntax.MOST_CAPTURES then return refuse(attempt, "too many captures") end
  attempt.count, attempt.starts[number], attempt.lengths[number] = number, i, length
  local stop = match(attempt, i, at, depth)
  if not stop then attempt.count = number - 1 end
  return stop
end

local function close_capture(attempt, i, at, depth)
  local number, lengths = attempt.count, attempt.lengths
  while number > 0 and lengths[number] ~= UNFINISHED do number = number - 1 end
  if number == 0 then return refuse(attempt, "invalid pattern capture") end
  lengths[number] = i - attempt.starts[number]
  local stop = match(attempt, i, at, depth)
  if not stop then lengths[number] = UNFINISHED end
  return stop
end

local function longest_first(attempt, i, at, depth, kind, value, least)
  local s, far = attempt.s, i
  while accepts(kind, value, s, far) do
    guard(s)
    far = far + 1
  end
  for from = far, i + least, -1 do
    local stop = match(attempt, from, at, depth)
    if stop then return stop end
  end
  return nil
end

local function shortest_first(attempt, i, at, depth, kind, value)
  while true do
    local stop = match(attempt, i, at, depth)
    if stop or not accepts(kind, value, attempt.s, i) then return stop end
    i = i + 1
  end
end

-- Where the pattern from `at` on stops matching the subject from `i` on, if it matches.
---@param attempt Attempt
function match(attempt, i, at, depth)
  depth = depth + 1
  if depth > DEEPEST then return refuse(attempt, "pattern too complex") end
  local s, body = attempt.s, attempt.body
  while i and at <= #body do
    guard(s)
    local kind, value, after, quantifier = read(body, at)
    at = after
    if quantifier == "?" then
      local stop = accepts(kind, value, s, i) and match(attempt, i + 1, at, depth)
      if stop then return stop end
    elseif quantifier == "-" then
      return shortest_first(attempt, i, at, depth, kind, value)
    elseif quantifier then
      return longest_first(attempt, i, at, depth, kind, value, quantifier == "+" and 1 or 0)
    elseif kind == "byte" or kind == "set" or kind == "any" then
      i = accepts(kind, value, s, i) and i + 1
    elseif kind == "open" or kind == "position" then
      return open_capture(attempt, i, at, depth, kind == "open" and UNFINISHED or POSITION)
    elseif kind == "close" then
      return close_capture(attempt, i, at, depth)
    elseif kind == "balance" then
      i = after_balance(s, i, value)
    elseif kind == "frontier" then
      i = value[byte(s, i) or 0] > value[i > 1 and byte(s, i - 1) or 0] and i
    elseif kind == "reference" then
      if not is_finished(attempt, value) then return refuse(attempt, "invalid capture index") end
      i = after_reference(attempt, i, value)
    elseif kind == "end" then
      i = i > #s and i
    else
      return refuse(attempt, value)
    end
  end
  return i
end

local function captures(attempt, lenient)
  local values = {}
  for number = 1, attempt.count do
    guard(attempt.s)
    local start, length = attempt.starts[number], attempt.lengths[number]
    if length == UNFINISHED and not lenient then blame.raise_plain("unfinished capture") end
    values[number] = length == POSITION and start or length ~= UNFINISHED and sub(attempt.s, start, start + length - 1)
  end
  return unpack(values)
end

---@return Search
return function(body, anchored)
  return function(s, from, lenient)
    local attempt = { s = s, body = body, count = 0, starts = {}, lengths = {} }
    for start = from, anchored and from or #s + 1 do
      local stop = match(attempt, start, 1, 0)
      if attempt.error then blame.raise_plain(attempt.error) end
      if stop then return start, stop - 1, captures(attempt, lenient) end
    end
    return nil
  end
end
