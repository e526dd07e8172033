-- Reads the items of a Lua pattern, as LuaJIT does.
local alarm = require("venus.base.alarm").cells
local cache = require("venus.stdlib.string_cache")
local watch = require("venus.stdlib.string_watch")
local new_table = require("table.new")

local band, byte, char, find, sub = bit.band, string.byte, string.char, string.find, string.sub

local PERCENT, OPEN, CLOSE, LEFT, RIGHT, CARET, DOLLAR, DASH, DOT, B, F, ZERO, NINE = byte("%()[]^$-.bf09", 1, -1)
local QUANTIFIERS = { [byte("*")] = "*", [byte("+")] = "+", [byte("?")] = "?", [DASH] = "-" }
local SPECIALS = { "%", "^", "[", "(", ".", "*", "+", "-", "?", "$" }

---Has 1 or 0 for each byte. Not booleans: the JIT tells those apart by type, and when it unrolls a loop it can
---merge two reads of one slot and lose the second check, which gives a wrong match.
---@alias ByteSet table<integer, integer>

---@class PatternItem
---@field kind "byte"|"set"|"any"|"open"|"position"|"close"|"balance"|"frontier"|"reference"|"end"|"error"
---@field value any a byte, a ByteSet, the pair of a `%b`, a capture's number or an error's message
---@field quantifier string?
---@field width integer its length in the pattern

local syntax = { MOST_CAPTURES = 32 }

-- LuaJIT is asked what `%a` and the like mean.
local escapes = cache(256, function(letter)
  local set, class = new_table(256, 0), "[%" .. letter .. "]"
  for code = 0, 255 do set[code] = find(char(code), class) and 1 or 0 end
  return set
end)

local brackets = cache(128, function(class)
  local set, wanted = new_table(256, 0), byte(class, 2) == CARET and 0 or 1
  for code = 0, 255 do set[code] = 1 - wanted end
  local at, turn = wanted == 1 and 2 or 3, 0
  while at < #class do
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(class) end
    local low, after, high = byte(class, at, at + 2)
    if low == PERCENT then
      local members = escapes[char(after)]
      for code = 0, 255 do
        if members[code] == 1 then set[code] = wanted end
      end
      at = at + 2
    elseif after == DASH and at + 2 < #class then
      for code = low, high do set[code] = wanted end
      at = at + 3
    else
      set[low], at = wanted, at + 1
    end
  end
  return set
end)

-- The set that opens at `start` and the position after it, or nil. Its first member may be a "]".
local function read_bracket(pattern, start)
  local at, turn = byte(pattern, start + 1) == CARET and start + 2 or start + 1, 0
  repeat
    if at > #pattern then return nil end
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(pattern) end
    at = at + (byte(pattern, at) == PERCENT and 2 or 1)
  until byte(pattern, at) == RIGHT
  return brackets[sub(pattern, start, at)], at + 1
end

local function read_set(kind, pattern, at)
  local set, after = read_bracket(pattern, at)
  if not set then return "error", "malformed pattern (missing ']')", #pattern + 1 end
  return kind, set, after
end

local function read_escape(pattern, at)
  local code = byte(pattern, at + 1)
  if not code then return "error", "malformed pattern (ends with '%')", at + 1 end
  if code == B then
    if at + 3 > #pattern then return "error", "unbalanced pattern", #pattern + 1 end
    return "balance", sub(pattern, at + 2, at + 3), at + 4
  elseif code == F then
    if byte(pattern, at + 2) ~= LEFT then return "error", "missing '[' after '%f' in pattern", #pattern + 1 end
    return read_set("frontier", pattern, at + 2)
  elseif code >= ZERO and code <= NINE then
    return "reference", code - ZERO, at + 2
  elseif escapes.a[code] == 1 then
    return "set", escapes[char(code)], at + 2
  end
  return "byte", code, at + 2
end

-- The kind and value of the item at `at`, the position after it, and its quantifier.
-- A mistake is an item too, since LuaJIT raises it only if matching gets that far.
function syntax.read(pattern, at)
  local code = byte(pattern, at)
  local kind, value, after = "byte", code, at + 1
  if code == PERCENT then
    kind, value, after = read_escape(pattern, at)
    if kind ~= "byte" and kind ~= "set" then return kind, value, after end
  elseif code == LEFT then
    kind, value, after = read_set("set", pattern, at)
  elseif code == DOT then
    kind = "any"
  elseif code == OPEN then
    if byte(pattern, after) == CLOSE then return "position", nil, at + 2 end
    return "open", nil, after
  elseif code == CLOSE then
    return "close", nil, after
  elseif code == DOLLAR and at == #pattern then
    return "end", nil, after
  end
  local quantifier = QUANTIFIERS[byte(pattern, after) or 0]
  return kind, value, quantifier and after + 1 or after, quantifier
end

-- The part of a pattern that holds its items, and whether it is anchored. A NUL ends a pattern.
function syntax.body(pattern)
  local anchored, nul = byte(pattern) == CARET, find(pattern, "\0", 1, true)
  return sub(pattern, anchored and 2 or 1, nul and nul - 1 or -1), anchored
end

---@return PatternItem[]
function syntax.items(body)
  local items, at = {}, 1
  while at <= #body do
    local kind, value, after, quantifier = syntax.read(body, at)
    items[#items + 1], at = { kind = kind, value = value, quantifier = quantifier, width = after - at }, after
  end
  return items
end

-- Whether `find` searches for it as it is.
function syntax.is_plain(pattern)
  for i = 1, #SPECIALS do
    if find(pattern, SPECIALS[i], 1, true) then return false end
  end
  return true
end

-- `gmatch` takes a leading "^" as itself.
function syntax.without_anchor(pattern)
  return byte(pattern) == CARET and "%" .. pattern or pattern
end

return syntax
