-- `gsub` written in Lua. Its searches check the alarm.
local alarm = require("venus.base.alarm").cells
local blame = require("venus.base.blame")
local buffers = require("venus.stdlib.string_buffers")
local calls = require("venus.limits.calls")
local searches = require("venus.stdlib.pattern_compiler")
local watch = require("venus.stdlib.string_watch")

local band, byte, find, sub, type = bit.band, string.byte, string.find, string.sub, type

local CARET, ZERO, NINE = byte("^09", 1, 3)

local function append(out, piece)
  calls.reserve(#out + #piece)
  out:put(piece)
end

local function append_result(out, s, first, last, value)
  local kind = type(value)
  if value and kind ~= "string" and kind ~= "number" then
    blame.raise_plain("invalid replacement value (a " .. (kind == "cdata" and "userdata" or kind) .. ")")
  end
  append(out, kind == "string" and value or value and value .. "" or sub(s, first, last))
end

local function checked(capture)
  if not capture then blame.raise_plain(capture == nil and "invalid capture index" or "unfinished capture") end
  return capture
end

local function first_capture(s, first, last, capture)
  return capture == nil and sub(s, first, last) or checked(capture)
end

-- A writer is given what a search found. It writes the text from `kept` up to the match, then the replacement,
-- and passes on where the match was.

local function write_text(out, s, kept, text, first, last)
  if not first then return nil end
  out:put(sub(s, kept, first - 1))
  append(out, text)
  return first, last
end

local function write_template(out, s, kept, template, first, last, one, two, three, four, five, six, seven, eight, nine)
  if not first then return nil end
  out:put(sub(s, kept, first - 1))
  local at, turn = 1, 0
  while at <= #template do
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(s) end
    local escape = find(template, "%", at, true) or #template + 1
    append(out, sub(template, at, escape - 1))
    local code = byte(template, escape + 1)
    if not code then
      if escape == #template then out:put("\0") end -- LuaJIT reads the byte after the end.
    elseif code < ZERO or code > NINE then
      out:put(sub(template, escape + 1, escape + 1))
    elseif code <= ZERO + 1 then
      append(out, (code == ZERO and sub(s, first, last) or first_capture(s, first, last, one)) .. "")
    else
      append(out, checked((select(code - ZERO - 1, two, three, four, five, six, seven, eight, nine))) .. "")
    end
    at = escape + 2
  end
  return first, last
end

local function write_entry(out, s, kept, map, first, last, capture)
  if not first then return nil end
  out:put(sub(s, kept, first - 1))
  append_result(out, s, first, last, map[first_capture(s, first, last, capture)])
  return first, last
end

local function write_call(out, s, kept, fn, first, last, ...)
  if not first then return nil end
  out:put(sub(s, kept, first - 1))
  local value
  if ... then value = fn(...) else value = fn((sub(s, first, last))) end
  append_result(out, s, first, last, value)
  return first, last
end

local function writer_for(replacement)
  local kind = type(replacement)
  if kind == "string" then return find(replacement, "%", 1, true) and write_template or write_text end
  return kind == "table" and write_entry or write_call
end

---@param replacement string|table|function
---@param most integer
return function(s, pattern, replacement, most)
  if byte(pattern) == CARET then most = math.min(most, 1) end
  local search, write, out = searches[pattern], writer_for(replacement), buffers.take()
  -- Only a function is given every capture, so only it is sure to trip over an unfinished one.
  local lenient = write ~= write_call
  local count, kept, from = 0, 1, 1
  while count < most and from <= #s + 1 do
    if alarm[band(count, 3)] then watch.poll(s) end
    local first, last = write(out, s, kept, replacement, search(s, from, lenient))
    if not first then break end
    count, kept, from = count + 1, last + 1, (last < first and first or last) + 1
  end
  append(out, sub(s, kept))
  return buffers.finish(out), count
end
