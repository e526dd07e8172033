-- Flattens Lua values into a list of numbers, strings and booleans, as docs/save-format.md describes.
-- The same values always give the same list. It works through a queue, so no depth can overflow a stack.
local new_table = require("table.new")
local blame = require("venus.base.blame")
local builtins = require("venus.code.builtins")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local component = require("venus.api.component")
local config = require("venus.config")
local heap_owners = require("venus.limits.heap_owners")
local key_order = require("venus.base.key_order")
local literals = require("venus.code.literals")
local Packer = require("venus.saving.packing")
local python = require("venus.base.python")
local sites = require("venus.code.sites")
local sort_keys = require("venus.saving.ranking")
local threads = require("venus.code.threads")
local TYPED = require("venus.base.names").TYPED
local types = require("venus.base.types")

local rawget, type, KEY = rawget, type, types.KEY
local ghosts, SCALARS = closures.ghosts, key_order.SCALARS

-- Once so many bytes of long strings are written, each further one is a thing, so that one in many places costs no more
-- in a save than in the game.
local LONG, MOST_INLINE = 32, 2 ^ 24
local LEFT_OUT = "a save holds no code, so it leaves out the functions, timers, tasks and listeners of typed code"

local function power_below(n)
  return 2 ^ (select(2, math.frexp(n)) - 1)
end

local FIRST_IDS = power_below(math.max(config.limits.memory * 2 ^ 20 / 256, 2 ^ 16))

---@class Writer
---@field packer Packer
---@field inline integer bytes of long strings
---@field ids table<any, integer>
---@field room integer the count at which that is full
---@field queue any[] by number; false for a record of its own that is written
---@field count integer of things that have a number
---@field done integer of those that are written
---@field originals table<table, true>? those that file scope made; set only for a whole save, and not for a hash
---@field functions function[] the scripts' that are written
---@field signs table<Origin, table<integer, Sign>> of the sites at which frames wait
---@field with_ids true? whether a handle says which object had its slot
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
    closures.enrol(writer.scripts, script)
    builtins.each_own(script, function(value, key) name(value, script.name, key) end)
  end
end

---@param scripts Script[] those that the save has
---@return Writer
function Writer.new(scripts, originals)
  local writer = setmetatable({
    packer = Packer.new(), inline = 0, ids = {}, count = 0, done = 0, originals = originals, functions = {}, signs = {},
    queue = {}, openers = {}, unordered = {}, ordered = 0, room = FIRST_IDS,
    shared = builtins.shared(), builtins = {}, scripts = {},
  }, Writer)
  name_builtins(writer, scripts)
  return writer
end

-- A table that doubles takes three times the memory of a full one. So many ids go into a chain of full tables.
function Writer:extend_ids()
  local size = math.max(FIRST_IDS, power_below(self.count / 4))
  self.ids, self.room = setmetatable(new_table(0, size), { __index = self.ids }), self.room + size
end

function Writer:enqueue(identity, subject)
  if self.count == self.room then self:extend_ids() end
  local id = self.count + 1
  self.ids[identity], self.count, self.queue[id] = id, id, subject
  return id
end

-- For a record of the writer's own, which only one thing refers to.
function Writer:enqueue_own(opener, record)
  local id = self.count + 1
  self.count, self.room, self.queue[id], self.openers[id] = id, self.room + 1, record, opener
  return id
end

function Writer:token(tag, value)
  self.packer:put(tag, value)
end

local function open_cell(writer, cell)
  writer:put_data((cells.get(cell)))
  return "C"
end

function Writer:put_cell(fn, index)
  local identity = cells.identity(fn, index)
  self:token("@", self.ids[identity] or self:enqueue(identity, cells.of(fn, index)))
end

function Writer:put(value)
  local kind = type(value)
  if kind == "number" and (value ~= value or value == 0 and 1 / value < 0) then
    self:token(value ~= value and "n" or "z", false)
  elseif SCALARS[kind] then
    self:token("=", value)
  elseif kind == "nil" then
    self:token("-", false)
  elseif kind == "function" and not self.ids[value] and cells.is_one(value) then
    self:put_cell(value, 1)
  else
    self:token("@", self.ids[value] or self:enqueue(value, value))
  end
end

-- For a script's data, as opposed to the names that describe it.
function Writer:put_data(value)
  if type(value) ~= "string" or #value <= LONG then return self:put(value) end
  self.inline = self.inline + #value
  if self.inline <= MOST_INLINE then return self:token("=", value) end
  self:token("@", self.ids[value] or self:enqueue(value, value))
end

-- Keys that have no order of their own wait until all else has a number.
function Writer:put_entries(t, skipped, wanted)
  local waiting = nil
  for _, key in ipairs(key_order.keys(t, skipped)) do
    local value = rawget(t, key)
    if not key_order.is_lasting(key) then
      waiting = waiting or { table = t }
      waiting[#waiting + 1] = key
    elseif not wanted or wanted(key, value) then
      self:put_data(key)
      self:put_data(value)
    end
  end
  if waiting then
    self.unordered[#self.unordered + 1] = waiting
    self:token("@", #self.unordered)
  end
end

-- Where a function is, if that is in the running version of a script that the save has.
---@return Origin?
function Writer:locate(fn)
  local origin = closures.origin(fn)
  local script = origin and self.scripts[origin.listing.script]
  return script and script.code.listing == origin.listing and origin or nil
end

-- A ghost's number means nothing if its script has come back meanwhile.
local function is_writable(writer, fn)
  return writer:locate(fn) or ghosts[fn] and ghosts[fn].number and not writer.scripts[ghosts[fn].script]
end

-- For old code that a reload left running, and for typed code.
local function put_lost(writer, fn, line, is_thread)
  local origin, ghost = fn and closures.origin(fn), ghosts[fn] or {}
  local file = fn and blame.script_file(debug.getinfo(fn, "S"))
  line = line or ghost.line or file and blame.start_of(fn).line or 1
  if file == TYPED and writer.originals then python.ask("warn", file, line, LEFT_OUT) end
  writer:put(origin and origin.listing.script or ghost.script or file or "?")
  writer:put(line)
  writer:put(is_thread)
  return "L"
end

local function open_function(writer, fn)
  if cells.is_one(fn) then return open_cell(writer, fn) end
  local origin, ghost, kind = writer:locate(fn), ghosts[fn], closures.kind_of(fn)
  if kind then
    writer:put(kind.name)
    closures.each_part(fn, kind, function(part) writer:put_data(part) end)
    return "E"
  elseif not (origin or is_writable(writer, fn)) then
    return put_lost(writer, fn, nil, false)
  end
  writer:put(ghost and ghost.script or origin.listing.script)
  writer:put(ghost and ghost.number or origin.number)
  for _, name in ipairs(ghost and key_order.keys(ghost.cells, 0) or {}) do
    writer:put(name)
    writer:put(ghost.cells[name])
  end
  for index, variable in ipairs(origin and origin.upvalues or {}) do
    if variable then
      writer:put(variable.name)
      writer:put_cell(fn, index)
    end
  end
  if origin and origin.listing.generator then
    writer:put(closures.GLOBALS)
    writer:put(cells.new(getfenv(fn)))
  end
  writer.functions[#writer.functions + 1] = fn
  return "F"
end

---@return Sign?, Origin?
local function sign_of(frame)
  local origin, proto = closures.origin(frame.fn)
  if not origin then return nil end
  local all = sites.of(origin, proto)
  return sites.sign(all, all[frame.site], proto), origin
end

---@param frame SavedFrame
local function open_frame(writer, frame)
  writer:put(frame.fn)
  writer:put(frame.site)
  writer:put(frame.detail)
  writer:put(frame.count)
  for n = 1, frame.count do writer:put_data(frame.arguments[n]) end
  for n, name in ipairs(frame.names) do
    writer:put(name)
    writer:put_data(frame.values[n])
  end
  if writer.originals and frame.site > 0 and not ghosts[frame.fn] then
    local sign, origin = sign_of(frame)
    writer.signs[origin] = writer.signs[origin] or {}
    writer.signs[origin][frame.site] = sign
  end
  return "A"
end

local function open_thread(writer, thread)
  local frames = not ghosts[thread] and threads.frames(thread, writer.originals ~= nil)
  if not frames then return put_lost(writer, heap_owners.bodies[thread], nil, true) end
  for level = #frames, 1, -1 do
    local frame = frames[level]
    if frame.site > 0 and not is_writable(writer, frame.fn) then
      return put_lost(writer, frame.fn, (sign_of(frame) or {}).line, true)
    end
  end
  for _, frame in ipairs(frames) do writer:token("@", writer:enqueue_own(open_frame, frame)) end
  return "R"
end

local function open_builtin(writer, value, owner, name)
  writer:put(owner)
  writer:put(name)
  if type(value) ~= "table" or not owner then return "B" end
  local script = not ghosts[value] and writer.scripts[owner]
  writer:put(builtins.metatable_of(value))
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
  for index = 1, length do writer:put_data(rawget(t, index)) end
  writer:put_entries(t, length)
  return writer.originals and writer.originals[t] and "S" or "T"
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
  local place = types.INDEXED[class] and 0 or component.place_of(class, value) or value[KEY]
  local turn = value[KEY] == 0 and writer.originals and key_order.turns[value]
  writer:put(turn and -turn or place)
  writer:put(key_order.ordinals[value])
  if writer.with_ids and place ~= 0 then writer:put(python.ask("object_id", component.slot_in(place))) end
  return "H"
end

local function open_string(writer, text)
  writer:put(text)
  return "X"
end

local OPENERS = {
  table = open_table, ["function"] = open_function, thread = open_thread, cdata = open_cdata, string = open_string,
}

local function open(writer, value)
  local builtin, ghost = writer.builtins[value], ghosts[value]
  if builtin then return open_builtin(writer, value, builtin[1], builtin[2]) end
  if ghost and ghost.name then return open_builtin(writer, value, ghost.script, ghost.name) end
  return OPENERS[type(value)](writer, value)
end

local function open_unordered(writer, keys)
  sort_keys(writer, keys)
  for _, key in ipairs(keys) do
    writer:put(key)
    writer:put_data(rawget(keys.table, key))
  end
  return "P"
end

-- Gives the number of a table. It is written by `finish`.
function Writer:add(t)
  return self.ids[t] or self:enqueue(t, t)
end

-- Writes all that has been added. More may be added afterwards.
function Writer:finish()
  while self.done < self.count or self.ordered < #self.unordered do
    if self.done == self.count then
      self.ordered = self.ordered + 1
      self:enqueue_own(open_unordered, self.unordered[self.ordered])
    end
    local id = self.done + 1
    local opener = self.openers[id]
    self.done = id
    self.packer:close((opener or open)(self, self.queue[id]))
    if opener then self.queue[id], self.openers[id] = false, nil end
  end
end

-- Compiled code may keep a writer for good, as a constant, so it lets go of all that it holds.
function Writer:close()
  self.packer:finish()
  for key in next, self do self[key] = nil end
end

return Writer
