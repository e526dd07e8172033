-- Flattens Lua values into a list of numbers, strings and booleans, as docs/save-format.md describes.
-- The same values always give the same list. It works through a queue, so no depth can overflow a stack.
local buffer = require("string.buffer")
local builtins = require("venus.saving.builtins")
local carried = require("venus.saving.carried")
local closures = require("venus.saving.closures")
local code_names = require("venus.scripts.code_names")
local component = require("venus.api.component")
local literals = require("venus.saving.literals")
local key_order = require("venus.base.key_order")
local sort_keys = require("venus.saving.ranking")
local types = require("venus.base.types")

local getfenv, rawget, type, KEY = getfenv, rawget, type, types.KEY
local ghosts, SCALARS = carried.ghosts, key_order.SCALARS

---@class Writer
---@field heap any[]
---@field size integer
---@field code_names any[] for each that has one: its number, its script's name and its path
---@field ids table<any, integer>
---@field count integer of things that have a number
---@field done integer of those that are written
---@field owner Script? whose data is being written
---@field kept table<function, true> functions to write whenever they were made
---@field on_drop fun(owner: Script?, value: any, where: any)
local Writer = {}
Writer.__index = Writer

local function name_builtins(writer, scripts)
  local function name(value, script, key)
    local known = writer.builtins[value]
    -- Some have two names, and the choice must not depend on the order of a table.
    if not SCALARS[type(value)] and (not known or key < known[2]) then writer.builtins[value] = { script, key } end
  end
  for key, value in pairs(writer.shared) do name(value, false, key) end
  for _, script in ipairs(scripts) do
    writer.scripts[script.env], writer.scripts[script.name] = script, script
    for key, value in pairs(script.bound) do name(value, script.name, key) end
    for key, value in next, script.engine do
      if type(value) == "table" and type(key) == "string" and value ~= script.env then name(value, script.name, key) end
    end
    writer.builtins[script.env] = { script.name, builtins.GLOBALS }
    writer.builtins[script.engine] = { script.name, builtins.FALLBACK }
  end
end

---@param scripts Script[] those that the save has
function Writer.new(scripts, on_drop)
  local writer = setmetatable({
    heap = {}, size = 0, code_names = {}, ids = {}, count = 0, done = 0, kept = {}, on_drop = on_drop,
    queue = {}, openers = {}, owners = {}, unordered = {}, tags = buffer.new(),
    shared = builtins.shared(), builtins = {}, scripts = {},
  }, Writer)
  name_builtins(writer, scripts)
  return writer
end

function Writer:enqueue(identity, opener, subject)
  local id = self.count + 1
  self.ids[identity], self.count = id, id
  self.openers[id], self.queue[id], self.owners[id] = opener, subject, self.owner or false
  return id
end

function Writer:token(tag, value)
  self.tags:put(tag)
  self.size = self.size + 1
  self.heap[self.size] = value
end

-- Whether it can be written. If not, that is told.
function Writer:admits(value, where)
  local kind = type(value)
  if kind ~= "function" and kind ~= "thread" or self.ids[value] or self.builtins[builtins.usual(value)] then
    return true
  elseif kind == "function" and ghosts[value] then
    -- If its script has come back meanwhile, its number means nothing.
    if not self.scripts[ghosts[value].script] then return true end
  elseif kind == "function" and self.scripts[getfenv(value)] then
    local index, at_file_scope = closures.locate(self.scripts[getfenv(value)], value)
    if index and (at_file_scope or self.kept[value]) then return true end
  end
  self.on_drop(self.owner, value, where)
  return false
end

local open

-- `value` has been admitted.
function Writer:put(value)
  local kind = type(value)
  if kind == "number" and (value ~= value or value == 0 and 1 / value < 0) then
    self:token(value ~= value and "n" or "z", false)
  elseif SCALARS[kind] then
    self:token("=", value)
  elseif kind == "nil" then
    self:token("-", false)
  else
    if kind == "function" then value = builtins.usual(value) end
    self:token("@", self.ids[value] or self:enqueue(value, open, value))
  end
end

function Writer:put_or_nil(value, where)
  if self:admits(value, where) then self:put(value) else self:put(nil) end
end

function Writer:put_pair(key, value)
  if self:admits(key, nil) and self:admits(value, key) then
    self:put(key)
    self:put(value)
  end
end

-- Keys that have no order of their own wait until all else has a number.
function Writer:put_entries(t, skipped, wanted)
  local waiting = nil
  for _, key in ipairs(key_order.keys(t, skipped)) do
    local value = rawget(t, key)
    if not key_order.covers(key) then
      waiting = waiting or { table = t, owner = self.owner }
      waiting[#waiting + 1] = key
    elseif not wanted or wanted(key, value) then
      self:put_pair(key, value)
    end
  end
  if waiting then self:token("@", self:reserve(waiting)) end
end

local function open_cell(writer, cell)
  local name, value = debug.getupvalue(cell.fn, cell.index)
  writer:put_or_nil(value, name)
  return "C"
end

function Writer:put_upvalue(name, fn, index)
  local identity = debug.upvalueid(fn, index)
  self:put(name)
  self:token("@", self.ids[identity] or self:enqueue(identity, open_cell, { fn = fn, index = index }))
end

local function open_function(writer, fn)
  local ghost, script = ghosts[fn], writer.scripts[getfenv(fn)]
  writer:put(ghost and ghost.script or script.name)
  writer:put(ghost and ghost.index or (closures.locate(script, fn)))
  for _, name in ipairs(ghost and key_order.keys(ghost.cells, 0) or {}) do
    writer:put_upvalue(name, ghost.cells[name].fn, ghost.cells[name].index)
  end
  for index, name in ipairs(ghost and {} or closures.upvalues(script, fn)) do
    if name then writer:put_upvalue(name, fn, index) end
  end
  return "F"
end

local function open_builtin(writer, value, owner, name)
  writer:put(owner)
  writer:put(name)
  if type(value) ~= "table" then return "B" end
  local script = not ghosts[value] and writer.scripts[owner]
  writer:put(getmetatable(value) == debug.getmetatable(value) and debug.getmetatable(value) or nil)
  writer:put_entries(value, 0, script and function(key, held)
    return not builtins.is_untouched(writer.shared, script, name, key, held)
  end)
  return "G"
end

local function open_table(writer, t)
  local length = 0
  while type(rawget(t, length + 1)) ~= "nil" do length = length + 1 end
  writer:put(debug.getmetatable(t))
  writer:put(length)
  for index = 1, length do writer:put_or_nil(rawget(t, index), index) end
  writer:put_entries(t, length)
  return "T"
end

local function open_cdata(writer, value)
  local class = types.name_of(value)
  writer:put(class or literals.class_of(value))
  if not class then
    for _, part in ipairs({ literals.split(value) }) do writer:put(part) end
    return "V"
  elseif types.FIELDS[class] then
    for _, field in ipairs(types.FIELDS[class]) do writer:put(value[field]) end
    return "V"
  end
  -- The others get their places from the records that they are in.
  writer:put(types.INDEXED[class] and 0 or component.place_of(class, value) or value[KEY])
  writer:put(key_order.ordinals[value])
  return "H"
end

function open(writer, value)
  local builtin, ghost = writer.builtins[value], ghosts[value]
  if builtin then return open_builtin(writer, value, builtin[1], builtin[2]) end
  if ghost and ghost.name then return open_builtin(writer, value, ghost.script, ghost.name) end
  if type(value) == "cdata" then return open_cdata(writer, value) end
  local script, path = code_names.of(value)
  if script then table.move({ writer.ids[value], script, path }, 1, 3, #writer.code_names + 1, writer.code_names) end
  return (type(value) == "table" and open_table or open_function)(writer, value)
end

local function open_unordered(writer, keys)
  sort_keys(writer, keys)
  for _, key in ipairs(keys) do writer:put_pair(key, rawget(keys.table, key)) end
  return "P"
end

-- The number among the "P" things that these keys will have.
function Writer:reserve(keys)
  self.unordered[#self.unordered + 1] = keys
  return #self.unordered
end

-- Gives the number of a table. It is written by `finish`.
---@param owner Script?
function Writer:add(t, owner)
  self.owner = owner
  return self.ids[t] or self:enqueue(t, open, t)
end

function Writer:finish()
  local late = 0
  while self.done < self.count or late < #self.unordered do
    if self.done == self.count then
      late = late + 1
      self.owner = self.unordered[late].owner
      self:enqueue(self.unordered[late], open_unordered, self.unordered[late])
    end
    local id, head = self.done + 1, self.size + 1
    self.owner, self.done, self.size, self.heap[head] = self.owners[id] or nil, id, head, false
    local kind = self.openers[id](self, self.queue[id])
    self.heap[head] = kind .. self.tags:get()
  end
end

return Writer
