-- Any value as text, for `Debug.Inspect`, the console and the debugger. Tables are read raw, so no script's code runs.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")

local find, gsub, sub = string.find, string.gsub, string.sub -- LuaJIT's own, which never poll.
local WIDTH, DEEPEST, MOST_BYTES, LONGEST_NAME = 72, 64, 2 ^ 20, 100

local KEYWORDS, ESCAPES = {}, { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }
for word in ("and break do else elseif end false for function goto if in local nil not or repeat return then true "
  .. "until while"):gmatch("%S+") do
  KEYWORDS[word] = true
end
for byte = 0, 127 do
  local char = string.char(byte)
  ESCAPES[char] = ESCAPES[char] or find(char, "%c") and ("\\%03d"):format(byte) or nil
end

local format = {}

-- Whether it can follow a dot.
function format.is_name(key)
  return type(key) == "string" and #key <= LONGEST_NAME and not KEYWORDS[key] and find(key, "^[%a_][%w_]*$") ~= nil
end

local function number_text(number)
  if number ~= number then return "nan" end
  if number % 1 == 0 and math.abs(number) <= 2 ^ 53 then return (("%.0f"):format(number)) end
  return (("%.14g"):format(number))
end

local function string_text(text, room)
  local quoted = '"' .. gsub(sub(text, 1, room), '[%c"\\]', ESCAPES) .. '"'
  return #text > room and ("%s... (%d bytes)"):format(quoted, #text) or quoted
end

-- With no address, so that it is the same in every run.
local function function_text(fn)
  local member, info = blame.members[fn], debug.getinfo(fn, "S")
  local file = blame.script_file(info)
  return member and ("<function %s>"):format(member.name)
    or file and ("<function %s:%d>"):format(file, math.max(info.linedefined, 1)) or "<function>"
end

local function plain_text(value, room)
  local kind = type(value)
  if kind == "number" then return number_text(value) end
  if kind == "string" then return string_text(value, math.max(room, LONGEST_NAME)) end
  if kind == "function" then return function_text(value) end
  if kind == "thread" then return (("<coroutine, %s>"):format(coroutine.status(value))) end
  local class, text = types.name_of(value), tostring(value)
  return types.FIELDS[class] and sub(text, 1, 1) == "(" and class .. text or text
end

local show

-- Gives the text of each entry, and whether they fit on one line.
local function entries_of(state, t, depth)
  local length, parts, unordered, width = 0, {}, {}, 2 * depth
  while type(rawget(t, length + 1)) ~= "nil" and length < state.room do length = length + 1 end
  local keys = length < state.room and key_order.keys(t, length) or {}
  for at = 1, length + #keys do
    calls.checkpoint()
    if state.room <= 0 then
      unordered.is_cut = true
      break
    end
    local key, label = at, ""
    if at > length then
      key = keys[at - length]
      label = (format.is_name(key) and key or "[" .. show(state, key, depth + 1) .. "]") .. " = "
    end
    local list, text = key_order.covers(key) and parts or unordered, label .. show(state, rawget(t, key), depth + 1)
    list[#list + 1], width, state.room = text, width + #text + 2, state.room - #label - 2 * depth - 2
  end
  table.sort(unordered)
  if unordered.is_cut then unordered[#unordered + 1] = "..." end
  return table.move(unordered, 1, #unordered, #parts + 1, parts), width <= state.width
end

function show(state, value, depth)
  if type(value) ~= "table" then
    local text = plain_text(value, state.room)
    state.room = state.room - #text
    return text
  end
  if state.open[value] then return "<cycle>" end
  if type(next(value)) == "nil" then return "{}" end
  if depth >= state.deepest then return "{...}" end
  state.open[value], state.room = true, state.room - 2 * depth - 4
  local parts, fits = entries_of(state, value, depth)
  state.open[value] = nil
  if fits then return "{" .. table.concat(parts, ", ") .. "}" end
  local margin = "\n" .. ("  "):rep(depth)
  return "{" .. margin .. "  " .. table.concat(parts, "," .. margin .. "  ") .. margin .. "}"
end

-- A table that does not fit on a line has one for each entry. What is left out is marked with "...".
---@param depth integer? how many levels of tables to open
---@param bytes integer? about how long the text may be
---@param width number? of a line; `math.huge` keeps it all on one
function format.text(value, depth, bytes, width)
  local deepest = math.min(depth or DEEPEST, DEEPEST)
  return (show({ open = {}, deepest = deepest, room = bytes or MOST_BYTES, width = width or WIDTH }, value, 0))
end

return format
