-- Makes values from what writer.lua wrote, as they are asked for. It trusts nothing in the list.
local new_table = require("table.new")
local blame = require("venus.base.blame")
local builtins = require("venus.saving.builtins")
local carried = require("venus.saving.carried")
local closures = require("venus.saving.closures")
local component = require("venus.api.component")
local python = require("venus.base.python")
local code_names = require("venus.scripts.code_names")
local literals = require("venus.saving.literals")
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")

local byte, rawset, sub, type = string.byte, rawset, string.sub, type
local LITERAL, REFERENCE, NAN, NEGATIVE_ZERO, NIL = byte("=@nz-", 1, 5)
local LATER = {} -- Stands for what only an edited script can say, until its chunk has run.

---@class Reader
---@field same table<string, Script> by name, the scripts whose files are as they were
---@field edited table<string, Script|true> the others; true until the chunk has run
---@field on_loss fun(script: string, path: string?)
---@field is_claimed fun(id: integer, fresh: table): boolean whether an edited chunk's table must not stand in for it
local Reader = {}
Reader.__index = Reader

local function need(condition, what)
  if not condition then error({ cause = "it is damaged: " .. what }, 0) end
  return condition
end

Reader.need = need

-- The script and the path of each thing that has a landmark.
function Reader.names_in(list)
  local names = {}
  for i = 1, #list, 3 do
    need(type(list[i + 1]) == "string" and type(list[i + 2]) == "string", "a function's name is not text")
    names[list[i]] = { script = list[i + 1], path = list[i + 2] }
  end
  return names
end

---@return Reader
function Reader.new(heap, names)
  local heads, unordered, at = {}, {}, 1
  while heap[at] ~= nil do
    need(type(heap[at]) == "string" and heap[at] ~= "" and heap[at + #heap[at] - 1] ~= nil, "a value is cut short")
    heads[#heads + 1] = at
    if sub(heap[at], 1, 1) == "P" then unordered[#unordered + 1] = at end
    at = at + #heap[at]
  end
  return setmetatable({
    heap = heap, heads = heads, unordered = unordered, names = names, same = {}, edited = {},
    values = {}, cells = {}, work = {}, done = 0, put_off = {}, waiting = false, shared = builtins.shared(),
  }, Reader)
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

-- Calls `visit` with the number of each thing that is a key or a value of a table.
function Reader:each_reference(id, visit)
  local function scan(head, from, to)
    for n = from, to do
      if self:is_reference(head, n) then visit(self.heap[head + n]) end
    end
  end
  local head = self.heads[id]
  local more = self:last_keys(head, 3 + self:literal(head, 2, "number"))
  scan(head, 3, #self.heap[head] - (more and 2 or 1))
  if more then scan(more, 1, #self.heap[more] - 1) end
end

function Reader:later(job, ...)
  self.work[#self.work + 1] = { job, ... }
end

-- A pair that has waited gives way to what an edited chunk has put there since.
local function set_pair(reader, t, head, key_at, value_at, late)
  local key, value = key_at < 0 and -key_at or reader:field(head, key_at), reader:field(head, value_at)
  if rawequal(key, LATER) or rawequal(value, LATER) then
    table.insert(reader.put_off, { set_pair, t, head, key_at, value_at, true })
  elseif type(key) ~= "nil" and not (late and type(rawget(t, key)) ~= "nil") then
    need(type(key) ~= "number" or key == key, "a key is NaN")
    rawset(t, key, value)
  end
end

local function set_metatable(reader, t, head, n)
  local meta = reader:field(head, n)
  if rawequal(meta, LATER) then return table.insert(reader.put_off, { set_metatable, t, head, n }) end
  need(type(meta) == "table" or type(meta) == "nil", "a metatable is no table")
  debug.setmetatable(t, meta)
end

local function set_pairs(reader, t, head, from)
  for n = from, #reader.heap[head] - 2, 2 do set_pair(reader, t, head, n, n + 1) end
  local more = reader:last_keys(head, from)
  for n = 1, more and #reader.heap[more] - 2 or 0, 2 do set_pair(reader, t, more, n, n + 1) end
end

local function fill_table(reader, t, head, length)
  set_metatable(reader, t, head, 1)
  for index = 1, length do set_pair(reader, t, head, -index, 2 + index) end
  set_pairs(reader, t, head, 3 + length)
end

local function fill_cell(reader, cell, head)
  local value = reader:field(head, 1)
  if rawequal(value, LATER) then return table.insert(reader.put_off, { fill_cell, cell, head }) end
  debug.setupvalue(cell.fn, cell.index, value)
end

-- Makes an upvalue of `fn` the cell that place `n` refers to.
---@return Cell
function Reader:join(head, n, fn, index)
  local id = self.heap[head + n]
  need(self:kind(id) == "C", "an upvalue is no variable")
  if self.cells[id] then
    debug.upvaluejoin(fn, index, self.cells[id].fn, self.cells[id].index)
  else
    self.cells[id] = { fn = fn, index = index }
    self:later(fill_cell, self.cells[id], self.heads[id])
  end
  return self.cells[id]
end

---@param ghost Ghost
local function new_ghost(ghost)
  local message = ("this function is from %s, which is gone"):format(ghost.script or ghost.name)
  local function gone() blame.raise_plain(message) end
  carried.ghosts[gone] = ghost
  return gone
end

local function new_variable()
  local value
  return function(new) value = new or value end
end

local makers = {}

function makers.T(reader, head)
  local size, length = #reader.heap[head] - 3, reader:literal(head, 2, "number")
  need(length >= 0 and length <= size and length % 1 == 0, "a list's length is wrong")
  local t = new_table(length, (size - length) / 2)
  reader:later(fill_table, t, head, length)
  return t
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
  if slot ~= 0 and class ~= "GameObject" and class ~= "UIObject" then
    return need(component.at_place(class, slot), "a handle has no component")
  end
  need(slot == 0 or python.ask("is_object", slot), "a handle has no object")
  local handle = objects.handle(slot) or ctype(0)
  need(types.name_of(handle) == class, "a handle has no object")
  if slot == 0 and byte(reader.heap[head], 4) == LITERAL then
    key_order.note(handle, reader:literal(head, 3, "number"))
  end
  return handle
end

function makers.B(reader, head)
  local owner, name = reader.heap[head + 1], reader:literal(head, 2, "string")
  local script = reader.same[owner] or reader.edited[owner]
  local known = script and script.bound or not owner and reader.shared or {}
  return known[name] or new_ghost({ script = owner and tostring(owner), name = name })
end

local function fill_engine_table(reader, t, head)
  if getmetatable(t) == debug.getmetatable(t) then set_metatable(reader, t, head, 3) end
  set_pairs(reader, t, head, 4)
end

function makers.G(reader, head)
  local owner, name = reader:literal(head, 1, "string"), reader:literal(head, 2, "string")
  local script = reader.same[owner] or reader.edited[owner]
  local t = script and builtins.table_of(script, name)
  if t and reader.edited[owner] then return t end
  if t then
    for key, value in next, t do
      if not builtins.is_untouched(reader.shared, script, name, key, value) then t[key] = nil end
    end
  else
    t = {}
    carried.ghosts[t] = { script = owner, name = name }
  end
  reader:later(fill_engine_table, t, head)
  return t
end

function makers.F(reader, head, id)
  local owner, number = reader:literal(head, 1, "string"), reader:literal(head, 2, "number")
  if reader.edited[owner] then return reader.on_loss(owner, reader.names[id] and reader.names[id].path) end
  local script, places = reader.same[owner], {}
  for n = 3, #reader.heap[head] - 2, 2 do places[reader:literal(head, n, "string")] = n + 1 end
  if not script then
    local cells = {}
    for name, n in pairs(places) do cells[name] = reader:join(head, n, new_variable(), 1) end
    return new_ghost({ script = owner, index = number, cells = cells })
  end
  local fn = need(closures.make(script, number), "a function is not in its script")
  for index, name in ipairs(closures.upvalues(script, fn)) do
    if name then reader:join(head, need(places[name], "a function lacks an upvalue"), fn, index) end
  end
  return fn
end

-- Whether it belongs to an edited script.
function Reader:is_edited(id, kind)
  local name = self.names[id]
  return name and self.edited[name.script] or kind ~= "T" and kind ~= "V" and kind ~= "H"
    and self.edited[self.heap[self.heads[id] + 1]]
end

local function add_functions(_, t, fresh)
  for key, value in next, fresh do
    if type(value) == "function" and type(rawget(t, key)) == "nil" then rawset(t, key, value) end
  end
end

-- What stands for an edited script's function or table, if its chunk has made one of that name.
function Reader:successor(id, kind, name)
  local fresh = code_names.find(self.edited[name.script], name.path)
  if kind == "F" then return type(fresh) == "function" and fresh or nil end
  if kind ~= "T" or type(fresh) ~= "table" or not code_names.of(fresh) then return nil end
  if not self.is_claimed(id, fresh) then return fresh end
  local t = makers.T(self, self.heads[id])
  self:later(add_functions, t, fresh) -- The new code may call one that the old did not have.
  return t
end

function Reader:value(id)
  local value = self.values[id]
  if type(value) ~= "nil" then return value or nil end
  local kind, name = self:kind(id), self.names[id]
  if self.waiting and self:is_edited(id, kind) then return LATER end
  if name and self.edited[name.script] then value = self:successor(id, kind, name) end
  if not value then
    value = need(makers[kind], "a value is of no kind")(self, self.heads[id], id)
    if value and name and not self.edited[name.script] and (kind == "T" or kind == "F") then
      code_names.set(value, name.script, name.path)
    end
  end
  self.values[id] = value or false
  return value
end

function Reader:drain()
  while self.done < #self.work do
    self.done = self.done + 1
    local job = self.work[self.done]
    self.work[self.done] = false
    job[1](self, unpack(job, 2))
  end
end

-- Gives a table with all that it leads to, but for what waits for an edited script.
function Reader:table(id)
  need(self:kind(id) == "T" and not self.names[id], "a record is no table")
  local t = self:value(id)
  self:drain()
  return t
end

-- Call it once each edited script has run, or has been taken out of `edited`.
function Reader:resume()
  self.waiting = false
  table.move(self.put_off, 1, #self.put_off, #self.work + 1, self.work)
  self:drain()
end

-- The scripts that made one of a changed script's functions at their own file scope, as a class library has them do.
-- They cannot be put back as they were, since that code is gone.
---@return table<string, true>
function Reader:borrowers()
  local found = {}
  for id, name in pairs(self.names) do
    if self:kind(id) == "F" and not self.same[self.heap[self.heads[id] + 1]] then found[name.script] = true end
  end
  return found
end

-- A table, for looking at: a copy of its own, in which each script's function is a ghost.
function Reader:inert(id)
  self.aside = self.aside or Reader.new(self.heap, self.names)
  need(self:kind(id) == "T", "a record is no table")
  local t = self.aside:value(id)
  self.aside:drain()
  return t
end

return Reader
