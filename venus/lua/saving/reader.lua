-- Makes values from what writer.lua wrote, as they are asked for. It trusts nothing in the list.
local new_table = require("table.new")
local birthmarks = require("venus.base.birthmarks").of
local births = require("venus.base.births")
local builtins = require("venus.code.builtins")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local component = require("venus.api.component")
local key_order = require("venus.base.key_order")
local literals = require("venus.code.literals")
local names = require("venus.base.names")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local savable = require("venus.base.savable")
local threads = require("venus.code.threads")
local types = require("venus.base.types")

local byte, rawset, sub, type = string.byte, rawset, string.sub, type
local LITERAL, REFERENCE, NAN, NEGATIVE_ZERO, NIL = byte("=@nz-", 1, 5)
local MOST_ARGUMENTS = 7000

---@class Reader
---@field scripts table<string, Script> by name, those that are there
---@field same table<string, Script> those of them whose files are as they were; the others' functions are ghosts
---@field values any[] by number, those that have been made
---@field functions function[] the closures and the cells among them
---@field threads thread[] and the threads, which are yet to be built
---@field marks table<integer, number> by number, the birthmarks
---@field has_old_code boolean?
local Reader = {}
Reader.__index = Reader

local function need(condition, what)
  if not condition then error({ cause = "it is damaged: " .. what }, 0) end
  return condition
end

Reader.need = need

local function blank_table(reader, head)
  local size, length = #reader.heap[head] - 3, reader:literal(head, 2, "number")
  need(length >= 0 and length <= size and length % 1 == 0, "a list's length is wrong")
  return new_table(length, (size - length) / 2)
end

-- The tables that file scope had made are made together, as they were, so that they can be told from the others.
---@param all_original boolean? whether the save does not say which those are
---@return Reader
function Reader.new(heap, scripts, same, all_original)
  local reader = setmetatable({
    heap = heap, heads = {}, unordered = {}, blanks = {}, scripts = scripts, same = same, values = {}, functions = {},
    threads = {}, marks = {}, work = {}, done = 0, shared = builtins.shared(),
  }, Reader)
  local heads, at, span = reader.heads, 1, { first = {} }
  while heap[at] ~= nil do
    need(type(heap[at]) == "string" and heap[at] ~= "" and heap[at + #heap[at] - 1] ~= nil, "a value is cut short")
    local kind = sub(heap[at], 1, 1)
    heads[#heads + 1] = at
    if kind == "P" then table.insert(reader.unordered, at) end
    if kind == "S" or kind == "T" and all_original then reader.blanks[at] = blank_table(reader, at) end
    at = at + #heap[at]
  end
  span.last = {}
  table.insert(births.spans, span)
  return reader
end

function Reader:kind(id)
  return (sub(self.heap[need(self.heads[id], "a reference leads nowhere")], 1, 1))
end

-- The value in place `n` of the thing that starts at `head`.
function Reader:field(head, n)
  local tag, token = byte(self.heap[head], n + 1), self.heap[head + n]
  if tag == LITERAL then return token end
  if tag == REFERENCE then return (self:value(token)) end
  if tag == NAN then return 0 / 0 end
  if tag == NEGATIVE_ZERO then return -1 / math.huge end
  need(tag == NIL, "a value has no type")
  return nil
end

function Reader:literal(head, n, kind)
  local token = self.heap[head + n]
  need(byte(self.heap[head], n + 1) == LITERAL and type(token) == kind, "a value has the wrong type")
  return token
end

function Reader:is_reference(head, n)
  return byte(self.heap[head], n + 1) == REFERENCE
end

-- Where the "P" thing starts, of a table whose pairs begin in place `from`.
function Reader:last_keys(head, from)
  local last = #self.heap[head] - 1
  if (last - from) % 2 == 0 then
    return need(self.unordered[self.heap[head + last]], "a table's last keys are missing")
  end
end

function Reader:later(job, value, head)
  local work = self.work
  work[#work + 1] = { job, value, head }
end

-- That of a place which has to refer to a thing of one kind.
function Reader:reference(head, n, kind, complaint)
  local id = self.heap[head + n]
  return need(self:is_reference(head, n) and self:kind(id) == kind, complaint) and id
end

local function set_metatable(reader, t, head, n)
  local meta = reader:field(head, n)
  need(type(meta) == "table" or type(meta) == "nil", "a metatable is no table")
  debug.setmetatable(t, meta)
end

local function set_pair(reader, t, head, n)
  local key = reader:field(head, n)
  need(type(key) ~= "number" or key == key, "a key is NaN")
  if type(key) ~= "nil" then rawset(t, key, reader:field(head, n + 1)) end
end

local function set_pairs(reader, t, head, from)
  for n = from, #reader.heap[head] - 2, 2 do set_pair(reader, t, head, n) end
  local more = reader:last_keys(head, from)
  for n = 1, more and #reader.heap[more] - 2 or 0, 2 do set_pair(reader, t, more, n) end
end

local function fill_table(reader, t, head)
  local length = reader.heap[head + 2]
  set_metatable(reader, t, head, 1)
  for index = 1, length do rawset(t, index, reader:field(head, 2 + index)) end
  set_pairs(reader, t, head, 3 + length)
end

local function fill_cell(reader, cell, head)
  cells.set(cell, reader:field(head, 1))
end

local makers = {}

function makers.T(reader, head)
  local t = reader.blanks[head] or blank_table(reader, head)
  reader:later(fill_table, t, head)
  return t
end

makers.S = makers.T

function makers.C(reader, head)
  local cell = cells.new()
  reader:later(fill_cell, cell, head)
  table.insert(reader.functions, cell)
  return cell
end

local function number_at(reader, head, n)
  local number = not reader:is_reference(head, n) and reader:field(head, n)
  return need(type(number) == "number", "a vector has no number") and number
end

function makers.V(reader, head)
  local class = reader:literal(head, 1, "string")
  if not types.FIELDS[class] then
    return need(literals.join(class, number_at(reader, head, 2), number_at(reader, head, 3)), "a value is of no class")
  end
  local value = types.named[class]()
  for n, field in ipairs(types.FIELDS[class]) do value[field] = number_at(reader, head, n + 1) end
  return value
end

function makers.H(reader, head)
  local class, slot = reader:literal(head, 1, "string"), reader:literal(head, 2, "number")
  local ctype = need(not types.FIELDS[class] and types.named[class], "a handle is of an unknown class, " .. class)
  local turn = slot < 0 and -slot or head -- If the save has none, its own order serves.
  if slot < 0 then slot = 0 end
  if #reader.heap[head] > 4 then -- It is from another save, and its slot may be another object's here.
    local own = component.slot_in(slot)
    local is_there = python.ask("is_object", own) and python.ask("object_id", own) == reader:literal(head, 4, "number")
    if not (is_there and (class == "GameObject" or class == "UIObject" or component.at_place(class, slot))) then
      return ctype(0)
    end
  end
  if slot ~= 0 and class ~= "GameObject" and class ~= "UIObject" then
    return need(component.at_place(class, slot), "a handle has no component")
  end
  need(slot == 0 or python.ask("is_object", slot), "a handle has no object")
  local handle = objects.handle(slot) or ctype(0)
  need(types.name_of(handle) == class, "a handle has no object")
  if slot == 0 then key_order.take_turn(handle, turn) end
  if slot == 0 and byte(reader.heap[head], 4) == LITERAL then
    key_order.note(handle, reader:literal(head, 3, "number"))
  end
  return handle
end

function makers.X(reader, head)
  return (reader:literal(head, 1, "string"))
end

function makers.B(reader, head)
  local owner, name = reader.heap[head + 1], reader:literal(head, 2, "string")
  local script = reader.scripts[owner]
  local known = script and script.bound or not owner and reader.shared or {}
  return known[name] or closures.new_ghost({ script = owner and tostring(owner), name = name })
end

local function fill_engine_table(reader, t, head)
  if getmetatable(t) == debug.getmetatable(t) then set_metatable(reader, t, head, 3) end
  set_pairs(reader, t, head, 4)
end

function makers.G(reader, head)
  local owner, name = reader:literal(head, 1, "string"), reader:literal(head, 2, "string")
  local t = reader.scripts[owner] and builtins.table_of(reader.scripts[owner], name)
  if not t then
    t = {}
    closures.ghosts[t] = { script = owner, name = name }
  end
  reader:later(fill_engine_table, t, head)
  return t
end

function makers.F(reader, head)
  local owner, number, upvalues = reader:literal(head, 1, "string"), reader:literal(head, 2, "number"), {}
  for n = 3, #reader.heap[head] - 2, 2 do
    upvalues[reader:literal(head, n, "string")] = reader:value(reader:reference(head, n + 1, "C", "an upvalue is none"))
  end
  local script = reader.same[owner]
  if names.generator(owner) then reader.has_old_code = true end -- It has no code until the files have run again.
  if not script then return closures.new_ghost({ script = owner, number = number, cells = upvalues }) end
  need(number ~= 1 and closures.listing(script.code)[number], "a function is not in its script")
  local fn = closures.make(script, number, function(variable)
    return need(upvalues[variable.name], "a function lacks an upvalue")
  end)
  table.insert(reader.functions, fn)
  return fn
end

function makers.E(reader, head)
  local kind, parts = need(savable.closures[reader:literal(head, 1, "string")], "an iterator is of no kind"), {}
  for n, wanted in ipairs(kind.types) do
    need(not reader:is_reference(head, n + 1) or reader:kind(reader.heap[head + n + 1]) ~= "E", "an iterator is wrong")
    parts[n] = reader:field(head, n + 1)
    need(type(parts[n]) == wanted, "an iterator is wrong")
  end
  return kind.make(unpack(parts))
end

function makers.L(reader, head)
  local ghost = { script = reader:literal(head, 1, "string"), line = reader:literal(head, 2, "number") }
  need(ghost.line >= 1 and ghost.line < 2 ^ 31 and ghost.line % 1 == 0, "a line is none")
  reader.has_old_code = true
  if not reader:literal(head, 3, "boolean") then return closures.new_ghost(ghost) end
  local thread = threads.new(nil)
  closures.ghosts[thread] = ghost
  return thread
end

---@return SavedFrame
local function frame_at(reader, head)
  local frame = {
    fn = reader:field(head, 1), site = reader:literal(head, 2, "number"), detail = reader:literal(head, 3, "number"),
    count = reader:literal(head, 4, "number"), arguments = {}, names = {}, values = {},
  }
  need(frame.site == 0 and type(frame.fn) == "string" or frame.site > 0 and type(frame.fn) == "function",
    "a frame has no function")
  need(frame.count >= 0 and frame.count <= MOST_ARGUMENTS and frame.count % 1 == 0, "a frame's arguments are wrong")
  for n = 1, frame.count do frame.arguments[n] = reader:field(head, 4 + n) end
  for n = 5 + frame.count, #reader.heap[head] - 2, 2 do
    table.insert(frame.names, reader:literal(head, n, "string"))
    frame.values[#frame.names] = reader:field(head, n + 1)
  end
  return frame
end

local function fill_thread(reader, frames, head)
  for n = 1, #reader.heap[head] - 1 do
    local id = reader:reference(head, n, "A", "a frame is none")
    -- One frame that many threads named would cost far more to make than it did to write.
    need(reader.values[id] == nil, "two threads have one frame")
    frames[n], reader.values[id] = frame_at(reader, reader.heads[id]), false
  end
end

function makers.R(reader, head)
  local frames = {}
  reader:later(fill_thread, frames, head)
  table.insert(reader.threads, threads.new(frames))
  return reader.threads[#reader.threads]
end

function Reader:value(id)
  local value = self.values[id]
  if not value then
    value = need(makers[self:kind(id)], "a value is of no kind")(self, self.heads[id])
    self.values[id] = value
    if self.marks[id] then birthmarks[value] = self.marks[id] end
  end
  return value
end

-- Gives a table with all that it leads to.
function Reader:table(id)
  need(self:kind(id) == "T", "a record is no table")
  local t = self:value(id)
  while self.done < #self.work do
    self.done = self.done + 1
    local job = self.work[self.done]
    self.work[self.done] = false
    job[1](self, job[2], job[3])
  end
  return t
end

return Reader
