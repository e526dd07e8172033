-- Turns a pattern into a Lua function that checks the alarm. The JIT then makes it about as quick as LuaJIT's C.
-- Each item becomes a block round the code of the items after it, so a match returns and a failure falls out.
-- Only numbers are written into the code, never the pattern's text.
local alarm = require("venus.base.alarm").cells
local cache = require("venus.stdlib.string_cache")
local cost = require("venus.stdlib.pattern_cost")
local interpreted = require("venus.stdlib.pattern_interpreter")
local plain = require("venus.stdlib.string_plain")
local syntax = require("venus.stdlib.pattern_syntax")
local watch = require("venus.stdlib.string_watch")

local byte, concat, gsub = string.byte, table.concat, string.gsub

-- Few enough for LuaJIT's limits on locals and upvalues, and too few for a pattern to be "too complex".
local MOST_ITEMS, LONGEST_BODY = 40, 1000

---Gives what `find` does. If `lenient`, an unfinished capture is false, where it would be an error.
---@alias Search fun(s: string, from: integer, lenient: boolean?): integer?, integer?, ...

-- In a template, `$i` is where the item begins, `$j` is where it ends and `$rest` is the code of the next ones.
-- `$here` and `$there` test the byte at `$i` and at `$j`. `$guard` needs a `$j` that changes each turn.
local GUARD = "if alarm[band($j, 3)] then poll(s) end"
local ANCHORED, ANYWHERE = "local $j = from $rest", "for $j = from, #s + 1 do $guard $rest end"
-- Where the first byte is known, a loop with no return in it does the scanning. The JIT may record the other kind on
-- the turn that returns, and it is then three times slower for good.
local SCANNING = [[
  local $j = from
  while $j <= #s do
    while $j < #s and not ($first) do $j = $j + 1 $guard end
    $rest $j = $j + 1 $guard
  end]]
local RUN = "while $there do $j = $j + 1 $guard end "
local TEMPLATES = {
  single = "if $here then local $j = $i + 1 $rest end",
  capture = "local $j = $i $rest",
  ["end"] = "if $i > #s then local $j = $i $rest end",
  frontier = "if $set[byte(s, $i) or 0] > $set[$i > 1 and byte(s, $i - 1) or 0] then local $j = $i $rest end",
  reference = "if repeats(s, $i, s, $from, $to - $from) then local $j = $i + $to - $from $rest end",
  balance = [[
    if byte(s, $i) == $open then
      local $j, level = $i + 1, 1
      while level > 0 and $j <= #s do
        local code = byte(s, $j)
        if code == $close then level = level - 1 elseif code == $open then level = level + 1 end
        $j = $j + 1 $guard
      end
      if level == 0 then $rest end
    end]],
  ["?"] = "for $j = $here and $i + 1 or $i, $i, -1 do $guard $rest end",
  ["*"] = "local $j = $i " .. RUN .. "for $j = $j, $i, -1 do $guard $rest end",
  ["+"] = "local $j = $i " .. RUN .. "for $j = $j, $i + 1, -1 do $guard $rest end",
  ["-"] = "for $j = $i, #s + 1 do $guard $rest if not ($there) then break end end",
}
-- For an item that only has to take all it can.
local GREEDY = {
  ["?"] = "local $j = $here and $i + 1 or $i $rest",
  ["*"] = "local $j = $i " .. RUN .. "$rest",
  ["+"] = "if $here then local $j = $i + 1 " .. RUN .. "$rest end",
}

local function template_of(item)
  local quantifier = item.quantifier
  if quantifier == "-" and item.final then return TEMPLATES.capture end
  if quantifier == "-" and item.apart then return GREEDY["*"] end
  if quantifier then return (item.final or item.apart) and GREEDY[quantifier] or TEMPLATES[quantifier] end
  if item.kind == "open" or item.kind == "close" or item.kind == "position" then return TEMPLATES.capture end
  return TEMPLATES[item.kind] or TEMPLATES.single
end

local function test(item, index, at)
  if item.kind == "any" then return at .. " <= #s" end
  if item.kind == "byte" then return "byte(s, " .. at .. ") == " .. item.value end
  return "set" .. index .. "[byte(s, " .. at .. ")] == 1"
end

local function fill(template, words)
  return (gsub(gsub(template, "%$guard", GUARD), "%$(%a+)", words))
end

-- The variables that hold the ends of each capture, or nil if the pattern could raise an error.
local function captures_of(items)
  local captures, unfinished = {}, {}
  for index, item in ipairs(items) do
    local kind = item.kind
    if kind == "open" or kind == "position" then
      captures[#captures + 1] = { from = "at" .. index }
      if kind == "open" then unfinished[#unfinished + 1] = captures[#captures] end
    elseif kind == "close" and unfinished[1] then
      table.remove(unfinished).to = "at" .. index
    elseif kind == "close" or kind == "error" then
      return nil
    elseif kind == "reference" and not (captures[item.value] and captures[item.value].to) then
      return nil
    end
  end
  return not unfinished[1] and #captures <= syntax.MOST_CAPTURES and captures or nil
end

local function start_of(items, anchored, code)
  local index, template = 1, anchored and ANCHORED or ANYWHERE
  while items[index] and (items[index].kind == "open" or items[index].kind == "position") do index = index + 1 end
  local item, words = items[index] or {}, { j = "at0", rest = code }
  if not anchored and (item.kind == "byte" or item.kind == "set") and (item.quantifier or "+") == "+" then
    template, words.first = SCANNING, test(item, index, "at0")
  end
  return fill(template, words)
end

local function source_of(items, anchored, captures)
  local results, sets = { "at0", "at" .. #items .. " - 1" }, {}
  for _, capture in ipairs(captures) do
    results[#results + 1] = capture.to and fill("sub(s, $from, $to - 1)", capture) or capture.from
  end
  -- The parentheses keep the number of results fixed.
  local code = "do return (" .. concat(results, "), (") .. ") end"
  for index = #items, 1, -1 do
    local item = items[index]
    local words = { i = "at" .. index - 1, j = "at" .. index, set = "set" .. index, rest = code }
    if item.kind == "balance" then
      words.open, words.close = byte(item.value, 1, 2)
    elseif item.kind == "reference" then
      words.from, words.to = captures[item.value].from, captures[item.value].to
    elseif item.kind == "byte" or item.kind == "set" or item.kind == "any" then
      words.here, words.there = test(item, index, words.i), test(item, index, words.j)
    end
    if type(item.value) == "table" then sets[#sets + 1] = "local set" .. index .. " = items[" .. index .. "].value" end
    code = fill(template_of(item), words)
  end
  return "local items, alarm, poll, repeats, band, byte, sub = ... " .. concat(sets, " ")
    .. " return function(s, from) " .. start_of(items, anchored, code) .. " return nil end"
end

local function compile(pattern)
  local body, anchored = syntax.body(pattern)
  local items = #body <= LONGEST_BODY and syntax.items(body)
  local captures = items and #items <= MOST_ITEMS and captures_of(items)
  if not captures then return interpreted(body, anchored) end
  local chunk = assert(loadstring(source_of(cost.mark(items), anchored, captures), "=[venus] stdlib.pattern"))
  return chunk(items, alarm, watch.poll, plain.repeats, bit.band, byte, string.sub)
end

---@type table<string, Search>
return cache(128, compile)
