-- What a chunk found as it first ran, so that it can be run again to the same effect. See `reload/trial.lua`.
local clock = require("venus.base.clock")
local stack = require("venus.base.stack")

local MOST_ANSWERS = 10000

---@class Birth
---@field clock number[] as `births.CLOCK` names them
---@field random integer[]
---@field answers table<string, any[]>? by question, in order, with false for nil. A save of format 1 has none.
---@field first table? with `last`: every table that the chunk made is newer than the one, and older than the other
---@field last table?

local births = {
  CLOCK = { "frame", "time", "delta", "real_time", "real_delta" },
  -- That of the chunk that is running for the first time.
  ---@type Birth|false
  open = false,
  -- Those between whose `first` and `last` lie the tables that file scope made.
  ---@type Birth[]
  spans = {},
}

local depth, answered = 0, 0

-- Gives its birth, and what `births.finish` needs.
---@param script Script
---@param first table made before its globals were
---@param level integer the depth of the stack at which its chunk runs
function births.begin(script, first, level)
  local birth = { clock = {}, random = { unpack(script.random) }, answers = {}, first = first }
  for i, name in ipairs(births.CLOCK) do birth.clock[i] = clock[name] end
  local outer, outer_depth = births.open, depth
  births.open, depth, answered = not script.trial and birth, level, outer and answered or 0
  return birth, outer, outer_depth
end

---@param birth Birth
function births.finish(birth, outer, outer_depth)
  birth.last = {}
  if births.open and not outer then table.insert(births.spans, { first = birth.first, last = birth.last }) end
  births.open, depth = outer, outer_depth
end

-- Of plain data, which the script is free to change.
function births.copy(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in next, value do copy[key] = births.copy(item) end
  return copy
end

---@param birth Birth
function births.add(birth, question, answer)
  birth.answers[question] = birth.answers[question] or {}
  table.insert(birth.answers[question], births.copy(answer) or false)
end

-- For a call whose answer depends on when it is made. Call it only while `births.open`.
---@param member string as messages name it
---@param subject string?
function births.note(member, subject, answer)
  if stack.depth ~= depth or answered >= MOST_ANSWERS then return end
  answered = answered + 1
  births.add(births.open, member .. " " .. (subject or ""), answer)
end

return births
