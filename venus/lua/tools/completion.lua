-- The names that may finish a line of typed code. It only reads tables raw, so no script's code runs.
local expect = require("venus.base.expect")
local format = require("venus.features.debug.format")
local lineage = require("venus.features.machines.states").lineage
local sandbox = require("venus.scripts.sandbox")
local types = require("venus.base.types")

local match, gmatch, lower, sub = string.match, string.gmatch, string.lower, string.sub -- LuaJIT's own never poll.
local LONGEST_PATH, MOST_NAMES, NONE = 400, 1000, {}

local completion = {}

local function class_named(name)
  for _, class in pairs(expect.classes) do
    if class.name == name then return class end
  end
end

-- The tables in which a value's members are found, the nearest first.
local function tables_of(value, colon)
  if type(value) == "string" then return { sandbox.libraries.string } end
  local name = types.name_of(value)
  if name and types.FIELDS[name] and not colon then
    local fields = {}
    for _, field in ipairs(types.FIELDS[name]) do fields[field] = value[field] end
    return { fields }
  end
  if name then return { (class_named(name) or NONE).methods } end
  local tables, class = lineage(value), type(value) == "table" and expect.classes[debug.getmetatable(value)]
  tables[#tables + 1] = class and class.constants or nil
  return tables
end

local function member(tables, key)
  for _, t in ipairs(tables) do
    if type(rawget(t, key)) ~= "nil" then return rawget(t, key) end
  end
end

-- Gives the names in order, and the part of one that the text ends in. Letter case is ignored.
---@param scopes table[] where a bare name is looked up, the innermost first
---@return string[], string
function completion.names(text, scopes)
  local backwards = sub(text, -LONGEST_PATH):reverse()
  local path = match(backwards, "^[%w_.:]*"):reverse():gsub("^.*%.%.", "")
  local owner, mark, begun = match(path, "^(.*)([.:])(.*)")
  local tables, names, seen = {}, {}, {}
  for _, scope in ipairs(scopes) do
    for _, t in ipairs(lineage(scope)) do tables[#tables + 1] = t end
  end
  begun = begun or path
  if owner then
    local value
    for key in gmatch(owner, "[^.]+") do
      value = member(tables, key)
      tables = tables_of(value, false)
    end
    tables = tables_of(value, mark == ":")
  end
  for _, t in ipairs(tables) do
    for key, value in next, t do
      local fits = format.is_name(key) and lower(sub(key, 1, #begun)) == lower(begun) and not seen[key]
      if fits and #names < MOST_NAMES and (mark ~= ":" or type(value) == "function") then
        names[#names + 1], seen[key] = key, true
      end
    end
  end
  table.sort(names)
  return names, begun
end

return completion
