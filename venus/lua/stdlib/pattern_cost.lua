-- Bounds the time that LuaJIT's backtracking matcher can take over a pattern, whatever the subject holds.
local syntax = require("venus.stdlib.pattern_syntax")
local watch = require("venus.stdlib.string_watch")

local find, max = string.find, math.max

-- Nanoseconds: to begin an attempt, to go on to the rest of a pattern, to test a byte, for each byte of an item's
-- text, to copy or compare a byte in bulk, and to try one place in a plain search.
local ATTEMPT, CALL, TEST, MEMBER, BULK, PLACE = 16, 8, 4, 2, 0.25, 10
-- Longer patterns are not analysed, and never left to C. Nor are longer subjects.
local LONGEST_PATTERN, LONGEST_SUBJECT = 1000, 2 ^ 22
local MOST_STARTERS = 8

local cost = {}

local function overlap(a, b)
  if a.kind == "any" or b.kind == "any" then return true end
  if a.kind == "byte" and b.kind == "byte" then return a.value == b.value end
  if a.kind == "byte" then return b.value[a.value] == 1 end
  if b.kind == "byte" then return a.value[b.value] == 1 end
  for code = 0, 255 do
    if a.value[code] + b.value[code] == 2 then return true end
  end
  return false
end

local function is_apart(item, starters)
  if not starters then return false end
  for _, starter in ipairs(starters) do
    if overlap(item, starter) then return false end
  end
  return true
end

-- Marks the quantified items that have one choice worth trying. `final`: what follows accepts the first choice.
-- `apart`: what follows cannot begin with a byte that the item takes, so it refuses the other choices at once.
---@param items PatternItem[]
function cost.mark(items)
  -- Of what follows: whether it always matches, whether it does at the subject's end, and what it can begin with.
  local always, at_end, starters = true, true, nil
  for index = #items, 1, -1 do
    local item = items[index]
    local kind, quantifier = item.kind, item.quantifier
    if quantifier then
      local reaches_end = kind == "any" and quantifier ~= "?" and at_end
      item.final, item.apart = always or reaches_end and quantifier ~= "-", is_apart(item, starters)
      always = always or reaches_end
    end
    if quantifier and quantifier ~= "+" then
      starters = starters and #starters < MOST_STARTERS and starters or nil
      if starters then starters[#starters + 1] = item end
    elseif kind == "byte" or kind == "set" or kind == "any" then
      always, at_end, starters = false, false, { item }
    elseif kind == "balance" then
      always, at_end, starters = false, false, { { kind = "byte", value = string.byte(item.value) } }
    elseif kind == "end" then
      always, starters = false, {}
    elseif kind == "frontier" then
      always, at_end = false, false
    elseif kind == "reference" or kind == "error" then
      always, at_end, starters = false, false, nil
    end
    item.always = always
  end
  return items
end

-- The most that all the attempts on `size` bytes can cost, worked out from the last item back.
-- An attempt costs `fail` if it fails, or `refuse` if it does so at its first byte. One that matches costs `fixed`,
-- and `each` for every byte that it takes, which no later attempt sees again.
local function worst(items, anchored, size)
  local fail, refuse, fixed, each, copying = 0, 0, 0, 0, 0
  for index = #items, 1, -1 do
    local item = items[index]
    local kind, quantifier = item.kind, item.quantifier
    local test = TEST + MEMBER * item.width
    local retry = CALL + (item.apart and refuse or fail)
    if not quantifier then
      if kind == "balance" then
        fail, each = fail + size * TEST, max(each, TEST)
      elseif kind == "reference" then
        fail, each = fail + size * BULK, max(each, BULK)
      elseif kind == "frontier" then
        test = 2 * test
      elseif kind == "open" then
        copying = copying + BULK
      end
      fail = fail + test
    elseif item.final then
      fail, each = test, max(each, test)
    elseif quantifier == "?" then
      fail, fixed = test + retry + fail, fixed + retry
    elseif quantifier == "-" then
      fail, each = size * (test + retry) + fail, max(each, test + retry)
    else
      fail, each = size * (test + retry) + fail, max(each, test)
      if not item.apart then fixed = fixed + fail end
    end
    if item.always then fail = 0 end
    refuse, fixed = refuse + test, fixed + test
  end
  return (anchored and 1 or size) * (ATTEMPT + max(fail, fixed)) + size * (each + copying)
end

-- The longest subject that C may search for a plain text of `length` bytes.
function cost.plain_reach(length)
  return watch.BUDGET / (PLACE + BULK * length)
end

-- The longest subject that C may match against `pattern` in so many nanoseconds, or -1.
function cost.reach(pattern, budget)
  if #pattern > LONGEST_PATTERN then return -1 end
  -- Patterns made from names come in any number, so they are spared the analysis.
  if not find(pattern, "[%%*+?(-]") then return budget / (ATTEMPT + (TEST + MEMBER) * #pattern) end
  local body, anchored = syntax.body(pattern)
  local items = cost.mark(syntax.items(body))
  local low, high = 1, LONGEST_SUBJECT
  while high > 1.05 * low do
    local middle = math.sqrt(low * high)
    if worst(items, anchored, middle) <= budget then low = middle else high = middle end
  end
  return low > 1 and math.floor(low) - 1 or -1
end

return cost
