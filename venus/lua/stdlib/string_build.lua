-- `rep` and `format`: in C if that is sure to be quick and to run no Lua, and otherwise piece by piece.
local alarm = require("venus.base.alarm").cells
local buffers = require("venus.stdlib.string_buffers")
local calls = require("venus.limits.calls")
local coerce = require("venus.stdlib.coerce")
local watch = require("venus.stdlib.string_watch")

local band, find, format, rep, sub = bit.band, string.find, string.format, string.rep, string.sub
local select, type = select, type

-- The bytes in a string that is made with no check, and the arguments that `format` is given with none.
local SHORT, FEW = 2 ^ 16, 40

local build = {}

local function careful_rep(...)
  local s, count, separator = ...
  s, count = coerce.text(s), coerce.number(count)
  separator = type(separator) == "nil" and "" or coerce.text(separator)
  -- A count beyond 32 bits is negative on some processors, and `sub` converts it as `rep` does.
  if not (s and count and separator and count >= 2) or sub("a", 1, count) == "" then return rep(...) end
  count = math.min(math.floor(count), 2 ^ 31 - 1)
  local size = count * (#s + #separator) - #separator
  if size <= SHORT then return rep(...) end
  calls.reserve(size)
  local out, unit = buffers.take(), separator .. s
  out:reserve(size)
  local per_block = math.ceil(SHORT / #unit)
  local block = per_block == 1 and unit or rep(unit, per_block)
  out:put(s, rep(unit, (count - 1) % per_block))
  for turn = 1, (count - 1) / per_block do
    if alarm[band(turn, 3)] then calls.poll() end
    out:put(block)
  end
  return buffers.finish(out)
end

function build.rep(...)
  local s, count, separator = ...
  if type(s) == "string" and type(count) == "number" then
    if not separator then
      if count * #s <= SHORT then return rep(...) end
    elseif type(separator) == "string" and count * (#s + #separator) <= SHORT then
      return rep(...)
    end
  end
  return careful_rep(...)
end

local function is_light(value)
  local kind = type(value)
  return kind == "number" or kind == "string" and #value <= SHORT or kind == "nil" or kind == "boolean"
end

-- It recurses, because a loop would end the trace of every caller.
local function are_light(count, a, b, c, d, e, f, g, h, ...)
  return is_light(a) and is_light(b) and is_light(c) and is_light(d) and is_light(e) and is_light(f) and is_light(g)
    and is_light(h) and (count <= 8 or are_light(count - 8, ...)) and true
end

local function as_text(value)
  if is_light(value) or type(value) == "string" then return value end
  calls.enter()
  local text = format("%s", value)
  calls.leave()
  return text
end

-- Quoting is slow for each byte, so a long text is done in parts.
local function put_quoted(out, text)
  local at, turn = 1, 0
  out:put('"')
  while at <= #text do
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(text) end
    -- A digit changes how the byte before it is escaped, so the two stay together.
    local last = find(text, "^%d", at + SHORT) or at + SHORT - 1
    calls.reserve(#out)
    out:put(sub(format("%q", sub(text, at, last)), 2, -2))
    at = last + 1
  end
  out:put('"')
end

-- Writes one conversion, and gives the position after it. Gives nil where LuaJIT would raise an error.
local function convert(out, form, at, values, index)
  local _, last, letter = find(form, "^[-+ #0]*%d?%d?%.?%d?%d?(.?)", at + 1)
  local option = sub(form, at, last)
  if letter == "s" or letter == "q" then
    if not pcall(format, option, "") then return nil end
    values[index] = as_text(values[index])
  end
  local ok, piece = true, values[index]
  if letter == "q" and type(piece) == "string" then
    put_quoted(out, piece)
    return last + 1
  end
  if option ~= "%s" or type(piece) ~= "string" then ok, piece = pcall(format, option, piece) end
  if not ok then return calls.caught(piece) end
  calls.reserve(#out + #piece)
  out:put(piece)
  return last + 1
end

local function careful_format(...)
  local count, form = select("#", ...), coerce.text((...))
  if not form then return format(...) end
  -- Only these two conversions copy a string or call `__tostring`. The memory audit's "%p" must not be polled.
  if count <= FEW and #form <= SHORT and not find(form, "s", 1, true) and not find(form, "q", 1, true) then
    return format(...)
  end
  local values, index, out, at, turn = { ... }, 1, buffers.take(), 1, 0
  while at <= #form do
    turn = turn + 1
    if alarm[band(turn, 3)] then watch.poll(form) end
    local percent = find(form, "%", at, true) or #form + 1
    out:put(sub(form, at, percent - 1))
    if percent > #form then break end
    if sub(form, percent + 1, percent + 1) == "%" then
      out:put("%")
      at = percent + 2
    else
      index = index + 1
      at = index <= count and convert(out, form, percent, values, index)
      -- LuaJIT raises the error itself. Each `__tostring` before it has had its one call.
      if not at then return format(unpack(values, 1, math.min(count, index))) end
    end
  end
  return buffers.finish(out)
end

function build.format(...)
  local count, form, a, b, c = select("#", ...), ...
  if count <= 4 then
    if is_light(form) and is_light(a) and (count <= 2 or is_light(b) and is_light(c)) then return format(...) end
  elseif count <= FEW and are_light(count, ...) then
    return format(...)
  end
  return careful_format(...)
end

return build
