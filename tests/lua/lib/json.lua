-- A JSON encoder and decoder.
local json = { null = setmetatable({}, { __tostring = function() return "null" end }) }

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }
local UNESCAPES = { n = "\n", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

local function quote(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ESCAPES[c] or ("\\u%04x"):format(c:byte()) end) .. '"'
end

local function encode(value, open)
  local kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "number" and (value ~= value or math.abs(value) == math.huge) then error("not finite", 0) end
  if kind == "number" or kind == "boolean" or value == json.null then return tostring(value) end
  if kind ~= "table" then error("cannot encode a " .. kind) end
  assert(not open[value], "circular reference")
  open[value] = true
  local parts, is_list = {}, #value > 0 or next(value) == nil
  for key, item in (is_list and ipairs or pairs)(value) do
    table.insert(parts, (is_list and "" or quote(key) .. ":") .. encode(item, open))
  end
  open[value] = nil
  if not is_list then table.sort(parts) end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

function json.encode(value)
  return (encode(value, {}))
end

local function skip(text, at)
  return text:find("%S", at) or #text + 1
end

local function read_string(text, at)
  local parts = {}
  while true do
    local run, mark, after = text:match('^([^"\\]*)(["\\])()', at)
    if not run then error({ at = at, why = "unfinished string" }) end
    parts[#parts + 1] = run
    if mark == '"' then return table.concat(parts), after end
    local c = text:sub(after, after)
    parts[#parts + 1] = c == "u" and string.char(tonumber(text:sub(after + 1, after + 4), 16)) or UNESCAPES[c] or c
    at = after + (c == "u" and 5 or 1)
  end
end

local function read(text, at)
  at = skip(text, at)
  local first = text:sub(at, at)
  if first == '"' then return read_string(text, at + 1) end
  local close = first == "[" and "]" or first == "{" and "}"
  if not close then
    local word, after = text:match("^([%w.+-]*)()", at)
    local value = tonumber(word) or WORDS[word]
    if value == nil then error({ at = at, why = "value expected" }) end
    return value, after
  end
  local result = {}
  at = skip(text, at + 1)
  while text:sub(at, at) ~= close do
    local key = #result + 1
    if close == "}" then
      key, at = read(text, at)
      at = text:match("^%s*:()", at) or error({ at = at, why = "colon expected" })
    end
    result[key], at = read(text, at)
    at = text:match("^%s*,?%s*()", at)
  end
  return result, at + 1
end

function json.decode(text)
  local ok, value = pcall(read, text, 1)
  if not ok then error(("%s at byte %d"):format(value.why, value.at), 2) end
  return value
end

return json
