-- The utf8 library of Lua 5.3, which LuaJIT lacks. Surrogates and overlong forms are invalid.
local blame = require("venus.base.blame")
local check = require("venus.stdlib.interrupt").check

local band, bor, byte, char, rshift = bit.band, bit.bor, string.byte, string.char, bit.rshift

---@class utf8
local utf8 = {
  ---A pattern that matches one character.
  ---@type string
  charpattern = "[%z\1-\127\194-\244][\128-\191]*",
}

local SMALLEST = { 0x80, 0x800, 0x10000 } -- By the number of continuation bytes.
local MOST_RESULTS = 7900 -- `unpack` gives fewer than 8,000.

local function bad(name, position, why)
  blame.raise_plain(("bad argument #%d to '%s' (%s)"):format(position, name, why))
end

local function text(name, value)
  if type(value) == "number" then return tostring(value) end
  if type(value) ~= "string" then bad(name, 1, "string expected, got " .. type(value)) end
  return value
end

local function integer(name, position, value, default)
  if value == nil and default then return default end
  local number = (type(value) == "number" or type(value) == "string") and tonumber(value)
  if not number then bad(name, position, "number expected, got " .. type(value)) end
  if number % 1 ~= 0 then bad(name, position, "number has no integer representation") end
  return number
end

local function absolute(position, length)
  return position >= 0 and position or math.max(length + position + 1, 0)
end

local function continues(s, at)
  return band(byte(s, at) or 0, 0xC0) == 0x80
end

-- The code point at a byte and the position after it, or nil.
local function decode(s, at)
  local code = byte(s, at)
  if code < 0x80 then return code, at + 1 end
  local more = code >= 0xF0 and 3 or code >= 0xE0 and 2 or 1
  if code < 0xC2 or code > 0xF4 then return nil end
  code = band(code, rshift(0x3F, more))
  for i = at + 1, at + more do
    if not continues(s, i) then return nil end
    code = code * 64 + band(byte(s, i), 0x3F)
  end
  if code < SMALLEST[more] or code > 0x10FFFF or code >= 0xD800 and code <= 0xDFFF then return nil end
  return code, at + more + 1
end

local function tail(code, shift)
  return bor(0x80, band(rshift(code, shift), 0x3F))
end

local function encode(code)
  if code < 0x80 then return (char(code)) end
  if code < 0x800 then return (char(bor(0xC0, rshift(code, 6)), tail(code, 0))) end
  if code < 0x10000 then return (char(bor(0xE0, rshift(code, 12)), tail(code, 6), tail(code, 0))) end
  return (char(bor(0xF0, rshift(code, 18)), tail(code, 12), tail(code, 6), tail(code, 0)))
end

---The text that has these code points.
---@param ... integer
---@return string
function utf8.char(...)
  local parts = { ... }
  for i = 1, select("#", ...) do
    local code = integer("char", i, parts[i])
    if code < 0 or code > 0x10FFFF then bad("char", i, "value out of range") end
    parts[i] = encode(code)
  end
  return (table.concat(parts))
end

---The code points of the characters that start from byte `i` to byte `j`.
---@param s string
---@param i integer? 1 by default
---@param j integer? `i` by default
---@return integer ...
function utf8.codepoint(s, i, j)
  s = text("codepoint", s)
  i = absolute(integer("codepoint", 2, i, 1), #s)
  j = absolute(integer("codepoint", 3, j, i), #s)
  if i < 1 then bad("codepoint", 2, "out of bounds") end
  if j > #s then bad("codepoint", 3, "out of bounds") end
  local codes = {}
  while i <= j do
    if #codes == MOST_RESULTS then blame.raise_plain("string slice too long") end
    codes[#codes + 1], i = decode(s, i)
    if not i then blame.raise_plain("invalid UTF-8 code") end
  end
  return unpack(codes)
end

---The number of characters that start from byte `i` to byte `j`, or nil and the first invalid byte.
---@param s string
---@param i integer? 1 by default
---@param j integer? -1 by default
---@return integer? count
---@return integer? position
function utf8.len(s, i, j)
  s = text("len", s)
  i, j = absolute(integer("len", 2, i, 1), #s), absolute(integer("len", 3, j, -1), #s)
  if i < 1 or i > #s + 1 then bad("len", 2, "initial position out of bounds") end
  if j > #s then bad("len", 3, "final position out of bounds") end
  local count = 0
  while i <= j do
    check()
    local _, after = decode(s, i)
    if not after then return nil, i end
    count, i = count + 1, after
  end
  return count
end

---The byte at which character `n` starts, counting from byte `i`; nil if there is none.
---@param s string
---@param n integer backwards if it is negative
---@param i integer?
---@return integer?
function utf8.offset(s, n, i)
  s, n = text("offset", s), integer("offset", 2, n)
  i = absolute(integer("offset", 3, i, n >= 0 and 1 or #s + 1), #s)
  if i < 1 or i > #s + 1 then bad("offset", 3, "position out of bounds") end
  if n == 0 then
    while i > 1 and continues(s, i) do
      check()
      i = i - 1
    end
    return i
  end
  if continues(s, i) then blame.raise_plain("initial position is a continuation byte") end
  local step, stop = n > 0 and 1 or -1, n > 0 and #s + 1 or 1
  local left = n > 0 and n - 1 or -n
  while left > 0 and i ~= stop do
    check()
    i = i + step
    if i == stop or not continues(s, i) then left = left - 1 end
  end
  return left == 0 and i or nil
end

local function next_code(s, at)
  s, at = text("codes", s), integer("codes", 2, at)
  if at > #s or at < 0 then return nil end
  at = at == 0 and 1 or select(2, decode(s, at)) or at
  if at > #s then return nil end
  local code, after = decode(s, at)
  if not code or continues(s, after) then blame.raise_plain("invalid UTF-8 code") end
  return at, code
end

---For a `for` loop over each character's first byte and code point.
---@param s string
---@return (fun(s: string, at: integer): integer, integer)
---@return string
---@return integer
function utf8.codes(s)
  return next_code, text("codes", s), 0
end

return utf8
