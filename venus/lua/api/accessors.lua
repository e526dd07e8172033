-- A Get and a Set for a component's field. One that lies in a column is read and written there, in compiled code.
-- Python takes all else, and words every mistake.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local columns = require("venus.base.columns")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local store = require("venus.base.store")
local text_batch = require("venus.base.text_batch")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local istype, type, write, KEY = ffi.istype, type, columns.write, types.KEY
local get_field, fetch_field = python.quick("get_field"), python.quick("fetch_field")
local touch_field, set_text = python.quick("touch_field"), text_batch.set
local SLOT, NOWHERE = 0, { file = "", line = 0 }

local accessors = {}

-- Gives the function that gives the slot of a row's object, or 0 for row 0.
function accessors.slot_reader(declaration)
  local shared, stride = columns.of(declaration), declaration.stride
  return function(row)
    return shared.cells[row * stride + SLOT]
  end
end

-- Gives the getter and the setter.
local function of(declaration, field, number, ctype, noun)
  local shared, stride, direct = columns.of(declaration), declaration.stride, declaration.direct
  local at, fetched, read = field.at, field.fetched, columns.readers[field.cell]
  local longest = field.longest and math.min(field.longest, python.LONGEST_TEXT)
  columns.prepare(field, declaration.warns)

  local function get_from_column(self)
    if not istype(ctype, self) then expect.wrong(0, noun, self) end
    local row = self[KEY]
    if row == 0 then return nil end
    if fetched then fetch_field(number, row) end
    return (read(shared.cells, row * stride + at, field))
  end

  local function get_from_python(self, ...)
    local row = expect.receiver(ctype, noun, self)
    if row == 0 then return nil end
    return (wire.decode(get_field(number, row)))
  end

  local function set_in_python(self, value)
    local row = expect.receiver(ctype, noun, self)
    local bytes = wire.try_encode(value) or expect.wrong(1, field.noun, value)
    if row == 0 then return end
    if transaction.open then transaction.open.keep_component(declaration.type, row) end
    -- A name may turn out to be wrong later.
    local mod, place = stack.top().script.mod, field.is_name and blame.caller() or NOWHERE
    calls.warn(python.ask("set_field", declaration.type, row, field.name, bytes, mod, place.file, place.line))
  end

  local function set_in_column(self, value, ...)
    local row = istype(ctype, self) and self[KEY] or 0
    if transaction.open then transaction.open.keep_component(declaration.type, row) end
    if fetched and row ~= 0 then fetch_field(number, row) end
    local change = row ~= 0 and write(shared.cells, row * stride + at, value, field)
    if not change then
      set_in_python(self, value)
    elseif direct then
      shared.stamps[row], shared.latest = store.epoch, store.epoch
    elseif change ~= 0 then
      touch_field(number, row)
    end
  end

  local function set_as_text(self, value, ...)
    local row = istype(ctype, self) and self[KEY] or 0
    if transaction.open then transaction.open.keep_component(declaration.type, row) end
    if type(value) == "number" and field.takes_numbers then value = tostring(value) end
    if row ~= 0 and type(value) == "string" and #value <= longest then
      set_text(number, row, value)
    else
      set_in_python(self, value)
    end
  end

  -- It has to go with the other fields, which only Python can tell.
  if field.is_verified then return read and get_from_column or get_from_python, set_in_python end
  if read then return get_from_column, set_in_column end
  return get_from_python, longest and set_as_text or set_in_python
end

-- Gives the methods for all of a type's fields.
function accessors.methods(declaration, ctype, noun)
  local methods, first = {}, declaration.first_field
  for i, field in ipairs(declaration.fields) do
    local name = field.accessor
    methods["Get" .. name], methods["Set" .. name] = of(declaration, field, first + i - 1, ctype, noun)
    transaction.aware[methods["Set" .. name]] = true
  end
  return methods
end

return accessors
