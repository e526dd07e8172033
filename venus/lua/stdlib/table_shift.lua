-- `table.insert`, `table.remove` and `table.move`, which can be stopped however far they have to shift.
local alarm = require("venus.base.alarm").cells
local calls = require("venus.limits.calls")
local coerce = require("venus.stdlib.coerce")

local band, floor, rawget, rawset, select, type = bit.band, math.floor, rawget, rawset, select, type
local insert, move, remove = table.insert, table.move, table.remove
local int32, number = coerce.int32, coerce.number

-- The most elements that a builtin may shift. So few, because each can cost a rehash of a table with holes.
local SHORT = 32
-- From here on, adding 1 leaves a loop's counter where it was.
local INEXACT = 2 ^ 53

local shift = {}

local function copy_rising(source, first, last, target, offset)
  for i = first, last do
    if alarm[band(i, 3)] then calls.poll() end
    rawset(target, i + offset, rawget(source, i))
  end
end

local function copy_falling(t, first, last, offset)
  for i = last, first, -1 do
    if alarm[band(i, 3)] then calls.poll() end
    rawset(t, i + offset, rawget(t, i))
  end
end

local function long_insert(t, position, value, length)
  copy_falling(t, position, length, 1)
  rawset(t, position, value)
end

function shift.insert(...)
  local t, position, value = ...
  local count = select("#", ...)
  if type(t) == "table" then
    if count == 2 then
      insert(t, position)
      return
    end
    position = count == 3 and int32(position)
    if position then
      local length = #t
      if length - position < SHORT then return insert(t, position, value) end
      return long_insert(t, position, value, length)
    end
  end
  return insert(...)
end

local function long_remove(t, position, length)
  local first = floor(position)
  local value = rawget(t, first)
  copy_rising(t, first + 1, first + floor(length - position), t, -1)
  rawset(t, length, nil)
  return value
end

function shift.remove(...)
  local t, position = ...
  if type(t) == "table" then
    local length = #t
    -- Done here because the builtin has a loop, so other calls can get it blacklisted.
    if position == nil and length > 0 then
      local value = t[length]
      t[length] = nil
      return value
    end
    position = number(position)
    if position and position >= 1 and length - position > SHORT then return long_remove(t, position, length) end
  end
  return remove(...)
end

local function long_move(source, first, last, to, target)
  local overlaps = rawequal(target, source) and to > first and to <= last
  local start = floor(first)
  local stop, offset = start + floor(last - first), floor(to) - start
  if overlaps then
    copy_falling(source, start, stop, offset)
  else
    copy_rising(source, start, stop, target, offset)
  end
  return target
end

function shift.move(...)
  local source, first, last, to, target = ...
  first, last, to = number(first), number(last), number(to)
  if type(target) == "nil" then target = source end
  if first and last and to and type(source) == "table" and type(target) == "table" and last >= first
    and (last - first >= SHORT or first <= -INEXACT or last >= INEXACT) then
    return long_move(source, first, last, to, target)
  end
  return move(...)
end

return shift
