-- `find`, `match` and `gmatch`: in C if that is sure to be quick, and otherwise in Lua.
local alarm = require("venus.base.alarm").cells
local cache = require("venus.stdlib.string_cache")
local coerce = require("venus.stdlib.coerce")
local cost = require("venus.stdlib.pattern_cost")
local plain = require("venus.stdlib.string_plain")
local savable = require("venus.base.savable")
local searches = require("venus.stdlib.pattern_compiler")
local syntax = require("venus.stdlib.pattern_syntax")
local watch = require("venus.stdlib.string_watch")

local find, gmatch, match, sub, type = string.find, string.gmatch, string.match, string.sub, type
local number, text = coerce.number, coerce.text

local PATTERNS = 1024
-- A plain search for a text this short needs no sum worked out.
local SHORT_TEXT = 32
local SHORT_REACH = cost.plain_reach(SHORT_TEXT)

-- The longest subject that is left to C, by pattern.
local match_reach = cache(PATTERNS, function(pattern) return cost.reach(pattern, watch.BUDGET) end, -1)
local find_reach = cache(PATTERNS, function(pattern)
  return syntax.is_plain(pattern) and cost.plain_reach(#pattern) or match_reach[pattern]
end, -1)
-- C's iterator reads no alarm, and a script may call it many times between two guards.
local gmatch_reach = cache(PATTERNS, function(pattern)
  return cost.reach(syntax.without_anchor(pattern), watch.BUDGET / 20)
end, -1)
local is_plain = cache(PATTERNS, syntax.is_plain)

local search = { reach = match_reach }

local function careful_find(...)
  local s, pattern, init, as_is = ...
  s, pattern, init = text(s), text(pattern), number(init, 1)
  -- One byte is found as fast as memory is read. The memory audit looks for one, and must not be polled.
  if not (s and pattern and init) or as_is and #pattern == 1 then return find(...) end
  if alarm[0] then watch.poll(s) end
  local from = find(s, "", init, true) -- LuaJIT says what `init` means.
  if not from or #s - from < (as_is and cost.plain_reach(#pattern) or find_reach[pattern]) then return find(...) end
  if as_is or is_plain[pattern] then return plain.find(s, pattern, from) end
  return searches[pattern](s, from)
end

function search.find(...)
  local s, pattern, _, as_is = ...
  if type(s) == "string" and not alarm[0] then
    if not as_is then
      if #s <= find_reach[pattern] then return find(...) end
    elseif type(pattern) == "string" and #pattern <= SHORT_TEXT and #s <= SHORT_REACH then
      return find(...)
    end
  end
  return careful_find(...)
end

local function captured(s, first, last, ...)
  if not first then return nil end
  if ... then return ... end
  return (sub(s, first, last))
end

-- Apart from its caller, because compiled code cannot return into a vararg function.
local function match_from(s, pattern, from)
  return captured(s, searches[pattern](s, from))
end

local function careful_match(...)
  local s, pattern, init = ...
  s, pattern, init = text(s), text(pattern), number(init, 1)
  if not (s and pattern and init) then return match(...) end
  if alarm[0] then watch.poll(s) end
  local from = find(s, "", init, true)
  if not from or #s - from < match_reach[pattern] then return match(...) end
  return match_from(s, pattern, from)
end

function search.match(...)
  local s, pattern = ...
  if type(s) == "string" and #s <= match_reach[pattern] and not alarm[0] then return match(...) end
  return careful_match(...)
end

local function iterator(s, pattern, from)
  local next_match = searches[syntax.without_anchor(pattern)]
  local function advance(first, last, ...)
    if not first then return end
    from = (last < first and first or last) + 1
    if ... then return ... end
    return (sub(s, first, last))
  end
  -- It names `pattern` so that a save finds that among its upvalues.
  return function() return advance(next_match(pattern and s, from)) end
end

local function resumed(s, pattern, from)
  return iterator(s, pattern, from >= 1 and math.min(math.floor(from), #s + 2) or 1)
end

-- LuaJIT keeps its iterator's offset in the low bits of a number.
local function parts_in_c(fn)
  local function upvalue(index) return (select(2, debug.getupvalue(fn, index))) end
  return upvalue(1), upvalue(2), upvalue(3) * 2 ^ 537 * 2 ^ 537 + 1
end

local PARTS = "s:string pattern:string from:number"
savable.closure("gmatch", gmatch("", ""), PARTS, resumed, parts_in_c)
savable.closure("gmatch", iterator("", "", 1), PARTS, resumed)

local function careful_gmatch(...)
  local s, pattern = ...
  s, pattern = text(s), text(pattern)
  if not (s and pattern) or #s <= gmatch_reach[pattern] then return gmatch(...) end
  return iterator(s, pattern, 1)
end

function search.gmatch(...)
  local s, pattern = ...
  if type(s) == "string" and #s <= gmatch_reach[pattern] then return gmatch(...) end
  return careful_gmatch(...)
end

return search
