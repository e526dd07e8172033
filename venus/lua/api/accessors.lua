-- A Get and a Set for a component's field. One that lies in a column is read there and, on a `direct` type, written
-- there, in compiled code. Python takes all else, and words every mistake. `_scene/columns.py` lays the rows out.
local ffi = require("ffi")
local calls = require("venus.limits.calls")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local store = require("venus.base.store")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local istype, type, KEY = ffi.istype, type, types.KEY
local Vector2, Vector3, Color = types.Vector2, types.Vector3, types.Color
local Shared = ffi.typeof("struct { double *cells, *stamps; double latest; } *")
local SLOT = 0

local function read_number(cells, at) return cells[at] end

local readers = {
  number = read_number,
  integer = read_number,
  boolean = function(cells, at) return cells[at] ~= 0 end,
  Vector2 = function(cells, at) return (Vector2(cells[at], cells[at + 1])) end,
  Vector3 = function(cells, at) return (Vector3(cells[at], cells[at + 1], cells[at + 2])) end,
  Color = function(cells, at) return (Color(cells[at], cells[at + 1], cells[at + 2], cells[at + 3])) end,
}

local function within(n, least, most)
  return n >= least and n <= most
end

-- Each gives whether the value was fit to be written as it is.
local writers = {}

function writers.number(cells, at, n, least, most)
  if type(n) ~= "number" or not within(n, least, most) then return false end
  cells[at] = n
  return true
end

function writers.integer(cells, at, n, least, most)
  if type(n) ~= "number" or not within(n, least, most) or n % 1 ~= 0 then return false end
  cells[at] = n
  return true
end

function writers.boolean(cells, at, on)
  if type(on) ~= "boolean" then return false end
  cells[at] = on and 1 or 0
  return true
end

function writers.Vector2(cells, at, v, least, most)
  if not (istype(Vector2, v) and within(v.x, least, most) and within(v.y, least, most)) then return false end
  cells[at], cells[at + 1] = v.x, v.y
  return true
end

function writers.Vector3(cells, at, v, least, most)
  if not (istype(Vector3, v) and within(v.x, least, most) and within(v.y, least, most)
    and within(v.z, least, most)) then
    return false
  end
  cells[at], cells[at + 1], cells[at + 2] = v.x, v.y, v.z
  return true
end

function writers.Color(cells, at, c, least, most)
  if not (istype(Color, c) and within(c.r, least, most) and within(c.g, least, most) and within(c.b, least, most)
    and within(c.a, least, most)) then
    return false
  end
  cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = c.r, c.g, c.b, c.a
  return true
end

local accessors = {}

-- Gives the function that gives the slot of a row's object, or 0 for row 0.
function accessors.slot_reader(declaration)
  local shared, stride = ffi.cast(Shared, declaration.address), declaration.stride
  return function(row)
    return shared.cells[row * stride + SLOT]
  end
end

-- Gives the getter and the setter.
function accessors.of(declaration, field, ctype, noun)
  local shared, stride, kind = ffi.cast(Shared, declaration.address), declaration.stride, declaration.type
  local name, at, least, most = field.name, field.at, field.least, field.most
  local read, write = readers[field.cell], declaration.direct and writers[field.cell]

  local function get_from_column(self)
    if not istype(ctype, self) then expect.wrong(0, noun, self) end
    local row = self[KEY]
    if row == 0 then return nil end
    return (read(shared.cells, row * stride + at))
  end

  local function get_from_python(self)
    local row = expect.receiver(ctype, noun, self)
    if row == 0 then return nil end
    return (wire.decode(python.ask("get_field", kind, row, name)))
  end

  local function set_in_python(self, value)
    local row = expect.receiver(ctype, noun, self)
    local bytes = wire.try_encode(value) or expect.wrong(1, field.noun, value)
    if row ~= 0 then calls.warn(python.ask("set_field", kind, row, name, bytes, stack.top().script.mod)) end
  end

  local function set_in_column(self, value, ...)
    local row = istype(ctype, self) and self[KEY] or 0
    if row ~= 0 and write(shared.cells, row * stride + at, value, least, most) then
      shared.stamps[row], shared.latest = store.epoch, store.epoch
    else
      set_in_python(self, value)
    end
  end

  return read and get_from_column or get_from_python, write and set_in_column or set_in_python
end

return accessors
