-- Checks the records of a save, which may have been made by anyone, and gives copies that no script can reach.
local need = require("venus.saving.reader").need
local types = require("venus.base.types")

local records = {}

local words = {} -- Each shape that is text, as a set.

local function is_finite(value)
  return type(value) == "number" and value > -math.huge and value < math.huge
end

local function fits(value, wanted)
  if wanted == "any" or wanted == "number" then return wanted == "any" or is_finite(value) end
  if not words[wanted] then
    words[wanted] = {}
    for word in wanted:gmatch("[^|]+") do words[wanted][word] = true end
  end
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
    for _, field in ipairs(shape.fields) do
      local item = rawget(value, field.name)
      if type(item) ~= "nil" or not field.optional then
        copy[field.name] = records.check(item, field.shape, field.name)
      end
    end
  end
  return copy
end

local function record(shapes)
  local fields = {}
  for key, shape in pairs(shapes) do
    fields[#fields + 1] = { name = key:gsub("%?$", ""), optional = key:sub(-1) == "?", shape = shape }
  end
  return { fields = fields }
end

local OBJECT, FUNCTIONS = "GameObject|UIObject", { ["*"] = "function" }

records.SCOPE = record({
  value = "any", ["callbacks?"] = FUNCTIONS, states = { ["*"] = FUNCTIONS }, ["on_reload?"] = "function",
})
records.SCRIPT = record({
  version = "number", order = "number", random = { "number" }, ["halted?"] = "string", ["freed?"] = "boolean",
  params = { "string" }, requires = { "string" }, running = { "Behavior" },
})
records.BEHAVIOR = record({
  handle = "Behavior", object = OBJECT, script = "string", self = "table", serial = "number", state = "=new|=off|=on",
  enabled = "boolean", ["parked?"] = "boolean", ["faults?"] = { "number" }, ["laid_out?"] = "boolean",
  ["machine?"] = record({
    handle = "FSM|FixedUpdateFSM", state = "string", stage = "=due|=in|=out", data = "any", ["from?"] = "string",
    elapsed = "number", queue = { record({ state = "string", data = "any", granted = "boolean" }) },
  }),
  ["services?"] = { record({
    handle = "ServiceHandle", ["fn?"] = "function", order = "number", ["event?"] = "string", ["due?"] = "number",
    ["remaining?"] = "number", ["frame?"] = "number", ["period?"] = "number", ["excess?"] = "number",
  }) },
})
records.ROOT = record({
  behaviors = { records.BEHAVIOR }, ["focus?"] = "UIObject", serial = "number", started = "number",
  contacts = { record({
    id = "number", trigger = "boolean", receiver = "GameObject", other = "GameObject", entered = { "Behavior" },
    ["row?"] = { "number" },
  }) },
})

return records
