-- Turns a function's instructions back into a kind of text, which comments, layout and guards make no difference to.
-- It is only ever compared. A number or a string lies between \1 and \2, so that it can be blanked.
local util = require("jit.util")
local CHECK = require("venus.base.alarm").CHECK
local bytecode = require("venus.code.bytecode")
local internals = require("venus.code.internals")
local key_order = require("venus.base.key_order")
local python = require("venus.base.python")

local concat, find, gsub, sub = table.concat, string.find, string.gsub, string.sub -- LuaJIT's own, which never poll.
local LONGEST_LITERAL, LONGEST_TEXT, MOST_FIELDS = 60, 400, 30
local NAMING = { "id", "name", "key" }

-- What a slot holds.
---@class Expression
---@field text string
---@field key string? the last name in it, as "Every" in `self.behavior.Every`
---@field inner integer? for a function: which of the prototype's constants
---@field is_table boolean? it is a constructor's
---@field strings string? the strings that it has, or was called with
---@field owner Expression? the table that it was put into, or the call that it was given to
---@field stored string? the variable or the field that it was put into

local statements = {}

function statements.digest(text)
  return (sub(python.ask("digest", text), 1, 12))
end

function statements.blank(text)
  return (gsub(text, "\1[^\2]*\2", "#"))
end

local function literal(value)
  local text = tostring(value)
  if #text > LONGEST_LITERAL or find(text, "[\1\2]") then text = statements.digest(text) end
  return "\1" .. gsub(text, "[\1\2]", "") .. "\2"
end

local function constructor(template)
  local parts, strings = {}, {}
  for key, value in key_order.entries(template or {}) do
    if #parts >= MOST_FIELDS then break end
    if type(value) ~= "table" then parts[#parts + 1] = tostring(key) .. "=" .. tostring(value) end
    if type(value) == "string" then strings[#strings + 1] = value end
  end
  for _, key in ipairs(template and NAMING or {}) do
    if key_order.SCALARS[type(template[key])] then strings = { tostring(template[key]) } break end
  end
  return { text = "{" .. literal(concat(parts, ",")) .. "}", is_table = true, strings = concat(strings, ",") }
end

---@class Reading
---@field clean userdata
---@field names string[] of the locals in scope, by slot from 1
---@field held Expression[] by slot from 0
---@field lines string[]
---@field last integer the slot of the last value that may be several
local Reading = {}
Reading.__index = Reading

---@return Expression
function Reading:slot(slot)
  local name = self.names[slot + 1]
  return name and { text = name, key = name } or self.held[slot] or { text = "?" }
end

---@return Expression
function Reading:operand(mode, value)
  if mode == "slot" then return self:slot(value) end
  if mode == "upvalue" then
    local name = util.funcuvname(self.clean, value)
    return { text = name, key = name }
  elseif mode == "string" then
    local text = util.funck(self.clean, -value - 1)
    return { text = literal(text), strings = text }
  end
  local constant = mode == "number" and util.funck(self.clean, value)
    or mode == "cdata" and util.funck(self.clean, -value - 1)
  return { text = mode == "primitive" and tostring(value) or literal(constant or value) }
end

function Reading:texts(from, to)
  local parts = {}
  for slot = from, to do parts[#parts + 1] = self:slot(slot).text end
  return concat(parts, ",")
end

function Reading:emit(text)
  self.lines[#self.lines + 1] = text
  return text
end

---@param value Expression
function Reading:assign(name, value)
  value.stored = value.stored or name
  return self:emit(name .. "=" .. value.text)
end

---@param value Expression
function Reading:put(slot, value)
  local text = value.text
  if #text > LONGEST_TEXT then value.text = self:emit(text) and "..." end
  if self.names[slot + 1] then self:assign(self.names[slot + 1], value) else self.held[slot] = value end
  return text
end

-- Each reads one kind of instruction, and gives its text.
local readers = {}

function readers.MOV(reading, i) return reading:put(i.a, reading:operand(i.mode_c, i.c)) end
for _, op in ipairs({ "KSTR", "KCDATA", "KSHORT", "KNUM", "KPRI", "UGET" }) do readers[op] = readers.MOV end

function readers.KNIL(reading, i)
  for slot = i.a, i.c do reading:put(slot, { text = "0" }) end
end

function readers.FNEW(reading, i)
  local value = { text = "function", inner = i.c }
  table.insert(reading.functions, value)
  reading:put(i.a, value)
end

function readers.TNEW(reading, i) reading:put(i.a, constructor(nil)) end
function readers.TDUP(reading, i) reading:put(i.a, constructor(util.funck(reading.clean, -i.c - 1))) end
function readers.CAT(reading, i) return reading:put(i.a, { text = "..(" .. reading:texts(i.b, i.c) .. ")" }) end

function readers.VARG(reading, i)
  reading.last = i.a
  for slot = i.a, i.a + math.max(i.b - 2, 0) do reading:put(slot, { text = "..." }) end
end

function readers.GGET(reading, i)
  local name = util.funck(reading.clean, -i.c - 1)
  return reading:put(i.a, { text = name, key = name })
end

function readers.GSET(reading, i) return reading:assign(util.funck(reading.clean, -i.c - 1), reading:slot(i.a)) end

function readers.USETV(reading, i)
  reading:assign(util.funcuvname(reading.clean, i.a), reading:operand(i.mode_c, i.c))
end
readers.USETS, readers.USETN, readers.USETP = readers.USETV, readers.USETV, readers.USETV

-- Gives how it is written after its table, and its name if it has one.
local function field_of(reading, i)
  local key = reading:operand(i.mode_c, i.c)
  local name = key.strings and not key.is_table and key.text == literal(key.strings) and key.strings
  return name and "." .. gsub(key.text, "[\1\2]", "") or "[" .. key.text .. "]", name or nil
end

function readers.TGETV(reading, i)
  local field, name = field_of(reading, i)
  return reading:put(i.a, { text = reading:slot(i.b).text .. field, key = name })
end
readers.TGETS, readers.TGETB = readers.TGETV, readers.TGETV

function readers.TSETV(reading, i)
  local into, value, field, name = reading:slot(i.b), reading:slot(i.a), field_of(reading, i)
  value.owner, value.stored = into, name or "[]"
  return reading:emit(statements.blank(into.text) .. field .. "=" .. value.text)
end
readers.TSETS, readers.TSETB = readers.TSETV, readers.TSETV

function readers.TSETM(reading, i) reading:emit("{}[]=" .. reading:slot(i.a).text) end

function readers.CALL(reading, i)
  local last = (i.op == "CALLM" or i.op == "CALLMT") and reading.last or i.a + i.c
  local callee, strings = reading:slot(i.a), {}
  local call = { text = callee.text .. "(" .. reading:texts(i.a + 2, last) .. ")" }
  for slot = i.a + 2, last do
    local argument = reading:slot(slot)
    strings[#strings + 1], argument.owner = argument.strings, call
    argument.stored = (callee.key or "") .. "()"
  end
  call.strings, call.written, reading.last = concat(strings, ","), call.text, i.a
  reading:emit(i.op .. " " .. call.text)
  for slot = i.a, i.a + math.max(i.b - 2, 0) do reading.held[slot] = call end
  if #call.text > LONGEST_TEXT then call.text = "..." end
  return call.written
end
readers.CALLM, readers.CALLT, readers.CALLMT = readers.CALL, readers.CALL, readers.CALL

function readers.RET(reading, i)
  local last = i.op == "RETM" and reading.last or i.a + i.c - 2
  for slot = i.a, last do reading:slot(slot).stored = reading:slot(slot).stored or "return" end
  reading:emit("return " .. reading:texts(i.a, last))
end
readers.RET0, readers.RET1, readers.RETM = readers.RET, readers.RET, readers.RET

function readers.ITERC(reading, i)
  for slot = i.a, i.a + i.b - 2 do reading.held[slot] = nil end
  return reading:emit("in")
end

function readers.UCLO() end

-- An operator, a test or a jump. Whether an operand is a constant or a slot makes no difference to its name.
local function read_other(reading, i)
  local op, operands = gsub(i.op, "^(...)[VN][VN]$", "%1"), {}
  if i.to then return reading:emit(op) end
  for _, name in ipairs({ "a", "b", "c" }) do
    local mode = i["mode_" .. name]
    if mode ~= "none" and mode ~= "written" then operands[#operands + 1] = reading:operand(mode, i[name]).text end
  end
  if find(i.op, "NV$") then operands[1], operands[2] = operands[2], operands[1] end
  local text = gsub(op, "^(IS[EN][QE]).$", "%1") .. "(" .. concat(operands, ",") .. ")"
  if i.op == "ISTC" or i.op == "ISFC" or i.mode_a ~= "written" then return reading:emit(text) end
  return reading:put(i.a, { text = text })
end

---@param listing Listing
local function begins_guard(clean, pc, i, listing)
  if i.op == "TGETS" then return util.funck(clean, -i.c - 1) == listing.method end
  if not (i.op == "UGET" and listing.guards[util.funcuvname(clean, i.c)]) then return false end
  -- What uses the alarm's other slots is mixed in with the script's own code, and is read as that.
  local following = bytecode.read(clean, pc + 1, {})
  return not (following.op == "TGETB" and following.c >= CHECK)
end

-- Gives the lines, and an expression for each function that is written inside. `visit` gets every instruction but
-- those of guards, with its text, and with that of the values that an unfinished statement holds below it.
---@param listing Listing
---@param visit fun(pc: integer, instruction: Instruction, text: string?, pending: fun(top: integer): string)?
---@return string[], Expression[]
function statements.read(clean, listing, visit)
  local reading = setmetatable({ clean = clean, names = {}, held = {}, lines = {}, functions = {}, last = 0 }, Reading)
  local variables, in_scope, declared, i, in_guard = internals.variables(clean), {}, 0, {}, false
  local names = reading.names
  local function pending(top)
    return reading:texts(#names, top - 1)
  end
  for pc = 1, math.huge do
    if not bytecode.read(clean, pc, i) then break end
    while in_scope[1] and in_scope[#in_scope].after <= pc do names[#in_scope], in_scope[#in_scope] = nil, nil end
    while variables[declared + 1] and variables[declared + 1].first <= pc do
      local variable = variables[declared + 1]
      reading:assign(variable.name, variable.first > 0 and reading:slot(#names) or { text = "?" })
      if variable.after > pc then in_scope[#names + 1], names[#names + 1] = variable, variable.name end
      declared = declared + 1
    end
    if in_guard or begins_guard(clean, pc, i, listing) then
      in_guard = not (i.op == "CALL" and i.b == 1)
    else
      local text = (readers[i.op] or read_other)(reading, i)
      if visit then visit(pc, i, text, pending) end
    end
  end
  return reading.lines, reading.functions
end

return statements
