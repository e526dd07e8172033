-- Checks the records of a save, which may have been made by anyone, and gives copies that no script can reach.
local cells = require("venus.code.cells")
local need = require("venus.saving.reader").need
local rejections = require("venus.saving.rejections")
local savers = require("venus.saving.savers")
local types = require("venus.base.types")

local records = {}

local words = {} -- Each shape that is text, as a set.
local fields = {} -- Each shape that is a map, as a list.

local function fields_of(shape)
  if not fields[shape] then
    fields[shape] = {}
    for key, inner in pairs(shape) do
      table.insert(fields[shape], { name = key:gsub("%?$", ""), optional = key:sub(-1) == "?", shape = inner })
    end
  end
  return fields[shape]
end

local function is_finite(value)
  return type(value) == "number" and value > -math.huge and value < math.huge
end

local function fits(value, wanted)
  if wanted == "any" or wanted == "number" then return wanted == "any" or is_finite(value) end
  if not words[wanted] then
    words[wanted] = {}
    for word in wanted:gmatch("[^|]+") do words[wanted][word] = true end
  end
  if cells.is_one(value) then return words[wanted].Cell end
  return words[wanted][types.name_of(value) or type(value)] or type(value) == "string" and words[wanted]["=" .. value]
end

-- A shape is a type's name, several with "|" between them, or "=word"; a list of one shape; or a map of shapes,
-- in which "?" after a key lets it be nil, and the key "*" stands for any text.
function records.check(value, shape, what)
  if type(shape) == "string" then
    if not fits(value, shape) then need(false, what .. " is not " .. shape:gsub("=", "")) end
    return value
  end
  if type(value) ~= "table" then need(false, what .. " is no table") end
  local copy = {}
  if shape[1] then
    for index = 1, #value do copy[index] = records.check(rawget(value, index), shape[1], what) end
  elseif shape["*"] then
    for key, item in next, value do copy[records.check(key, "string", what)] = records.check(item, shape["*"], what) end
  else
    for _, field in ipairs(fields_of(shape)) do
      local item = rawget(value, field.name)
      if type(item) ~= "nil" or not field.optional then
        copy[field.name] = records.check(item, field.shape, field.name)
      end
    end
  end
  return copy
end

local function with_features(level, shape)
  for _, part in ipairs(savers[level]) do
    for key, inner in pairs(part.shape) do
      assert(not shape[key], "two features save " .. key)
      shape[key] = inner
    end
  end
  return shape
end

records.SCOPE = with_features("script", {
  value = "any", ["callbacks?"] = { ["*"] = "function" }, ["on_reload?"] = "function",
  ["on_migrate?"] = "function",
})
records.SCRIPT = {
  ["run_on?"] = "string",
  version = "number", order = "number", random = { "number" }, ["halted?"] = "string", ["freed?"] = "boolean",
  ["carried?"] = "boolean", params = { "string" }, requires = { "string" }, running = { "Behavior" },
  ["birth?"] = { clock = { "number" }, random = { "number" }, ["answers?"] = { ["*"] = { "any" } } },
}
records.PAST = {
  locals = { ["*"] = "Cell" },
  outline = { {
    parent = "number", line = "number", name = "string", place = "string", head = "string", text = "string",
    shape = "string", signs = { { site = "number", line = "number", text = "string|boolean", context = "string",
      rough = "string|boolean" } },
  } },
  ["base?"] = {
    value = "any", tables = { ["*"] = "table" }, locals = { ["*"] = "Cell" }, actions = { ["*"] = "number" },
  },
}
records.APPENDIX = {
  pasts = { ["*"] = "number" }, marks = { "number" },
  ["passenger?"] = { marks = { "number" }, count = "number", state = "number", in_game = "number" },
}
records.BEHAVIOR = with_features("behavior", {
  handle = "Behavior", object = "GameObject|UIObject", script = "string", self = "table", serial = "number",
  state = "=new|=off|=on", enabled = "boolean", ["parked?"] = "boolean", ["faults?"] = { "number" },
  ["laid_out?"] = "boolean", ["attached_by?"] = "string", ["version?"] = "number",
  ["services?"] = { {
    handle = "ServiceHandle", ["fn?"] = "function", order = "number", ["event?"] = "string", ["due?"] = "number",
    ["remaining?"] = "number", ["frame?"] = "number", ["period?"] = "number", ["excess?"] = "number",
    ["kind?"] = "string", ["thread?"] = "thread", ["holding?"] = "function|table", ["state?"] = "table",
    ["awaits?"] = "ServiceHandle",
  } },
})
records.ROOT = with_features("game", {
  behaviors = { records.BEHAVIOR }, serial = "number", started = "number", ["rejections?"] = rejections.SHAPE,
})

return records
