-- What the editor asks while a script is stopped. Each question gives a table, with `failure` if it has no answer.
local ffi = require("ffi")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local completion = require("venus.tools.completion")
local dialect = require("venus.scripts.dialect")
local evaluation = require("venus.tools.debugger.evaluation")
local expect = require("venus.base.expect")
local format = require("venus.features.debug.format")
local frames = require("venus.tools.debugger.frames")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local typed = require("venus.tools.typed")
local types = require("venus.base.types")
local watch = require("venus.tools.debugger.watch")

local ROW_BYTES, RESULT_BYTES, MOST_ROWS, LONGEST_UNPAGED = 200, 2 ^ 16, 10000, 100
local GONE = { failure = "that is gone, since the game has moved on" }

-- Something that opens up: one of a frame's scopes, or a value.
---@class Container
---@field frame CallFrame? where text that is typed for it runs
---@field rows fun(container: Container, range: table): Row[]
---@field value any

---@class Row
---@field name string
---@field value any
---@field set fun(value: any)?

local variables = {}

local stack, containers = {}, {}

---@param stopped CallFrame[]
function variables.reset(stopped)
  stack, containers = stopped, {}
end

local function locals(container)
  local rows = frames.locals(container.frame)
  for _, row in ipairs(rows) do
    function row.set(value) frames.set_local(container.frame, row.index, value) end
  end
  return rows
end

local function upvalues(container)
  local rows = frames.upvalues(container.frame)
  for _, row in ipairs(rows) do
    function row.set(value) debug.setupvalue(container.frame.fn, row.index, value) end
  end
  return rows
end

local function entry(t, key)
  local name = format.is_name(key) and key or "[" .. format.text(key, 1, ROW_BYTES, math.huge) .. "]"
  return { name = name, value = rawget(t, key), set = function(value) rawset(t, key, value) end }
end

local function globals(container)
  local env, script, rows = getfenv(container.frame.fn), watch.scripts[container.frame.file], {}
  local engine = (script or typed.script()).engine
  for key, value in key_order.entries(env) do
    if not rawequal(value, engine[key]) and #rows < MOST_ROWS then rows[#rows + 1] = entry(env, key) end
  end
  return rows
end

local function length_of(t)
  local length = 0
  while type(rawget(t, length + 1)) ~= "nil" do length = length + 1 end
  return length
end

local function entries(container, range)
  local t, rows = container.value, {}
  local length, first = length_of(t), range.filter == "indexed" and range.start or 0
  if range.filter ~= "named" then
    local count = range.filter and range.count > 0 and math.min(range.count, MOST_ROWS) or MOST_ROWS
    for index = first + 1, math.min(length, first + count) do rows[#rows + 1] = entry(t, index) end
  end
  if range.filter == "indexed" then return rows end
  local keys = key_order.keys(t, length)
  for at = 1, math.min(#keys, MOST_ROWS) do rows[#rows + 1] = entry(t, keys[at]) end
  if #keys > MOST_ROWS then rows[#rows + 1] = { name = "(more keys)", value = #keys - MOST_ROWS } end
  local meta = debug.getmetatable(t)
  if meta and rawget(meta, "__metatable") == nil then rows[#rows + 1] = { name = "(metatable)", value = meta } end
  return rows
end

local function fields(container)
  local value, rows = container.value, {}
  for i, name in ipairs(types.FIELDS[types.name_of(value)]) do
    rows[i] = { name = name, value = value[name], set = function(number) value[name] = number end }
  end
  return rows
end

local function methods_of(handle)
  for _, class in pairs(expect.classes) do
    if class.name == types.name_of(handle) then return class.methods end
  end
  return {}
end

local function add_parts(object, rows)
  for name, class in key_order.entries(classes.all) do
    local ok, found = false, nil
    if component.of_class(name) then ok, found = pcall(class.statics.Get, object) end
    if ok and found then rows[#rows + 1] = { name = name, value = found } end
  end
  for _, instance in ipairs(instances.on[object[types.KEY]] or {}) do
    rows[#rows + 1] = { name = "script " .. instance.group.script.name, value = instance.self }
  end
end

-- A handle shows what its getters give, where they need no argument. An object adds its components and each `self`.
local function properties(container)
  local handle, rows = container.value, {}
  local methods = methods_of(handle)
  for key, method in key_order.entries(methods) do
    local property = key:match("^Get(%u.*)") or key:match("^Is(%u.*)")
    local ok, value = false, nil
    if property then ok, value = pcall(method, handle) end
    if ok then
      local setter = methods["Set" .. property]
      local name = property:gsub("^%u", string.lower)
      rows[#rows + 1] = { name = name, value = value, set = setter and function(new) setter(handle, new) end }
    end
  end
  if ffi.istype(types.GameObject, handle) or ffi.istype(types.UIObject, handle) then add_parts(handle, rows) end
  return rows
end

local function open(frame, rows, value)
  containers[#containers + 1] = { frame = frame, rows = rows, value = value }
  return #containers
end

-- In the protocol's own words.
local function describe(value, frame)
  local class, is_table = types.name_of(value), type(value) == "table"
  local is_empty = is_table and type(next(value)) == "nil" and not debug.getmetatable(value)
  local rows = is_table and not is_empty and entries or types.FIELDS[class] and fields or class and properties
  local length = is_table and length_of(value) or 0
  return {
    value = format.text(value, 1, ROW_BYTES, math.huge), type = class or type(value),
    variablesReference = rows and open(frame, rows, value) or 0,
    indexedVariables = length > LONGEST_UNPAGED and length or nil,
  }
end

local function outcome(ok, result, is_halted)
  return ok and result or { failure = result, is_halted = is_halted }
end

function variables.scopes(number)
  local frame = stack[number]
  return frame and { references = { open(frame, locals), open(frame, upvalues), open(frame, globals) } } or GONE
end

---@param range { filter: string?, start: integer, count: integer }
function variables.list(reference, range)
  local container = containers[reference]
  if not container then return GONE end
  return outcome(evaluation.protect(function()
    local rows, list = container:rows(range), {}
    local first = range.filter == "indexed" and 0 or range.start
    for at = first + 1, range.count > 0 and math.min(first + range.count, #rows) or #rows do
      list[#list + 1] = describe(rows[at].value, container.frame)
      list[#list].name = rows[at].name
    end
    return { variables = list }
  end))
end

local function row_named(container, name)
  local index = container.rows == entries and tonumber(name:match("^%[(%d+)%]$"))
  if index then return entry(container.value, index) end
  for _, row in ipairs(container:rows({ filter = "named" })) do
    if row.name == name then return row end
  end
end

function variables.set(reference, name, text)
  local container = containers[reference]
  if not container then return GONE end
  local is_expression, why = dialect.load("return " .. text .. "\n, nil", "=value")
  if not is_expression then
    local advice = why:match("Lua 5%.1 has no .*") or "put text in quotes"
    return { failure = "the value must be an expression; " .. advice }
  end
  return outcome(evaluation.run(text, container.frame, function(value)
    local row = row_named(container, name)
    if not (row and row.set) then return { failure = name .. " cannot be set" } end
    row.set(value)
    return describe((row_named(container, name) or {}).value, container.frame)
  end))
end

-- With `is_whole`, a table's text has all its levels.
function variables.evaluate(text, number, is_whole)
  local frame = stack[number]
  if number > 0 and not frame then return GONE end
  local result = outcome(evaluation.run(text, frame, function(...)
    local count, texts = select("#", ...), { ... }
    local described = count == 1 and describe(..., frame) or { variablesReference = 0 }
    for i = 1, count do
      local room = (is_whole or type(texts[i]) == "string") and RESULT_BYTES / count or ROW_BYTES
      texts[i] = format.text(texts[i], not is_whole and 1 or nil, room, not is_whole and math.huge or nil)
    end
    described.value = table.concat(texts, ", ")
    return described
  end))
  result.is_statement = not dialect.load("return " .. text, "=text") and dialect.load(text, "=text") ~= nil
  return result
end

function variables.complete(text, number)
  local frame, named = stack[number], {}
  for _, rows in ipairs(frame and { frames.upvalues(frame), frames.locals(frame) } or {}) do
    for _, row in ipairs(rows) do named[row.name] = type(row.value) ~= "nil" and row.value end
  end
  return outcome(evaluation.protect(function()
    local names, begun = completion.names(text, { named, frame and getfenv(frame.fn) or typed.script().env })
    return { names = names, begun = begun }
  end))
end

return variables
