-- `table.sort`. The builtin always does the sorting, so equal elements end in LuaJIT's order; what could
-- take it long is given a comparator with a guard.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local interrupt = require("venus.stdlib.interrupt")
local levels = require("venus.stdlib.levels")

local pcall, rawget, sort, type = pcall, rawget, table.sort, type

-- The builtin is quadratic at worst, which within these bounds is some tens of milliseconds.
local MOST_ELEMENTS, LONGEST_STRING = 2000, 128
local DISORDER = "invalid order function for sorting"
local OWN_PLACE = "^%[venus%] stdlib%.table_sort:%d+: "

local function is_cheap(t)
  if #t > MOST_ELEMENTS then return false end
  for i = 1, #t do
    local value = rawget(t, i)
    if type(value) ~= "number" and (type(value) ~= "string" or #value > LONGEST_STRING) then return false end
  end
  return true
end

-- Only C calls this, so there is no compiled loop for the read to be hoisted out of.
local function less(a, b)
  if alarm[0] then calls.poll() end
  return a < b
end

-- Protected, because the errors would otherwise name a line of this file.
local function sort_by(t, comparator)
  calls.enter()
  local ok, why = pcall(sort, t, comparator)
  if ok then
    calls.leave()
    return
  end
  calls.caught(why)
  -- The builtin puts its caller's line on its own error, and no line on a failed comparison.
  if why == DISORDER then error(why, 2) end
  error(type(why) == "string" and why:gsub(OWN_PLACE, "") or why, 0)
end

levels.hide(less)
levels.hide_callers(sort, 2)

return function(...)
  local t, comparator = ...
  if type(t) == "table" then
    if type(comparator) == "function" then return sort_by(t, interrupt.guarded(comparator)) end
    if comparator == nil and not is_cheap(t) then return sort_by(t, less) end
  end
  return sort(...)
end
