-- `gsub`: in C if that is sure to be quick, and otherwise in Lua.
local ffi = require("ffi")
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local coerce = require("venus.stdlib.coerce")
local config = require("venus.config")
local reach = require("venus.stdlib.string_search").reach
local replace = require("venus.stdlib.string_replace")
local stack = require("venus.base.stack")
local watch = require("venus.stdlib.string_watch")

local find, getfenv, getmetatable, gsub, type = string.find, getfenv, debug.getmetatable, string.gsub, type
local number, text = coerce.number, coerce.text

local TRUSTED, DEPTH = _G, config.limits.depth
-- How many bytes of replacement C may go through, if they may name captures and if they are only copied.
local MOST_EXPANDED, MOST_COPIED = watch.BUDGET / 20, watch.BUDGET / 2
-- How many times C may pass a match to a function that has no guard.
local MOST_CALLS = watch.BUDGET / 45

-- Functions that have no guard, but take little longer than the match did.
local QUICK = {}
for _, fn in ipairs({ string.len, string.lower, string.reverse, string.upper, tonumber, tostring }) do
  QUICK[fn] = true
end

-- Whether C can put in the replacements quickly, and without running any Lua.
-- A table is never left to C: its values may be of any length, and its `__index` may have no guard.
local function is_inert(replacement, size)
  if type(replacement) == "string" then
    return size * #replacement <= (find(replacement, "%", 1, true) and MOST_EXPANDED or MOST_COPIED)
  end
  return size <= MOST_CALLS and QUICK[replacement]
end

local function nested(substitute, s, pattern, replacement, most)
  local counts = stack.nesting < DEPTH or not watch.is_for_engine()
  if counts then calls.enter() end
  local result, count = substitute(s, pattern, replacement, most)
  if counts then calls.leave() end
  return result, count
end

-- LuaJIT converts the limit to a C `ptrdiff_t`, and keeps the low bits.
local function as_int(value)
  if value >= 0 and value < 2 ^ 31 then return (math.floor(value)) end
  return (tonumber(ffi.cast("int", ffi.cast("ptrdiff_t", value))))
end

local function careful_gsub(...)
  local s, pattern, replacement, most = ...
  s, pattern, most, replacement = text(s), text(pattern), number(most, 2 ^ 31 - 1), text(replacement) or replacement
  local kind = type(replacement)
  if not (s and pattern and most) or kind ~= "string" and kind ~= "table" and kind ~= "function" then
    return gsub(...)
  end
  if alarm[0] then watch.poll(s) end
  local within_reach = #s <= reach[pattern]
  if within_reach and is_inert(replacement, #s + 1) then return gsub(...) end
  if kind == "string" or kind == "table" and not getmetatable(replacement) then
    return replace(s, pattern, replacement, as_int(most))
  end
  -- A script's function has a guard. One of the engine's or of LuaJIT's may be slow and have none.
  local guarded = kind == "function" and getfenv(replacement) ~= TRUSTED
  return nested(within_reach and guarded and gsub or replace, s, pattern, replacement, as_int(most))
end

return function(...)
  local s, pattern, replacement, most = ...
  if type(s) == "string" and #s <= reach[pattern] and not alarm[0] then
    local kind = type(replacement)
    if kind == "string" then
      if (#s + 1) * #replacement <= MOST_EXPANDED then return gsub(...) end
    elseif kind == "table" then
      if type(most) == "nil" and not getmetatable(replacement) then return replace(s, pattern, replacement, #s + 1) end
    elseif kind == "function" and type(most) == "nil" and getfenv(replacement) ~= TRUSTED then
      calls.enter()
      local result, count = gsub(s, pattern, replacement)
      calls.leave()
      return result, count
    end
  end
  return careful_gsub(...)
end
