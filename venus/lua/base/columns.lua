-- Reads and writes a field that lies in a column. `_scene/columns.py` lays the rows out.
local ffi = require("ffi")
local hex_color = require("venus.base.hex_color")
local types = require("venus.base.types")

local abs, istype, max, min, type = math.abs, ffi.istype, math.max, math.min, type
local Vector2, Vector3, Color = types.Vector2, types.Vector3, types.Color
local Shared = ffi.typeof("struct { double *cells, *stamps, latest; } *")

local function read_number(cells, at) return cells[at] end

local readers = {
  number = read_number,
  integer = read_number,
  boolean = function(cells, at) return cells[at] ~= 0 end,
  choice = function(cells, at, field) return field.choices[cells[at] + 1] end,
  Vector2 = function(cells, at) return (Vector2(cells[at], cells[at + 1])) end,
  Vector3 = function(cells, at) return (Vector3(cells[at], cells[at + 1], cells[at + 2])) end,
  Color = function(cells, at) return (Color(cells[at], cells[at + 1], cells[at + 2], cells[at + 3])) end,
}

-- Each gives a value's numbers, or nothing if it is not of the usual form.
local splitters = {
  number = function(n) if type(n) == "number" then return n end end,
  integer = function(n) if type(n) == "number" and n % 1 == 0 then return n end end,
  boolean = function(on) if type(on) == "boolean" then return on and 1 or 0 end end,
  choice = function(text, field) return field.indices[text] end,
  Vector2 = function(v) if istype(Vector2, v) then return v.x, v.y end end,
  Vector3 = function(v) if istype(Vector3, v) then return v.x, v.y, v.z end end,
  Color = function(c)
    if istype(Color, c) then return c.r, c.g, c.b, c.a end
    if type(c) == "string" then return hex_color(c) end
  end,
}

-- Gives a number that is 0 if the cell had that value already.
local function put(cells, at, n, least, most)
  if not n then return 0 end
  local before = cells[at]
  n = min(max(n, least), most)
  cells[at] = n
  return (abs(n - before))
end

local columns = { readers = readers }

-- Gives a type's `cells` and `stamps`, and its `latest` stamp. They move when they grow, so keep neither.
function columns.of(declaration)
  return (ffi.cast(Shared, declaration.address))
end

-- The same, with `rows` for `cells`, in which each number has its name.
function columns.named(declaration)
  local Row = ffi.typeof("struct { " .. declaration.row .. " }")
  return (ffi.cast(ffi.typeof("struct { $ *rows; double *stamps, latest; } *", Row), declaration.address))
end

-- Readies what Python has said of a field.
---@param warns boolean whether a value that has to be clamped is left to Python
function columns.prepare(field, warns)
  field.indices = field.choices and {}
  for index, choice in ipairs(field.choices or {}) do field.indices[choice] = index - 1 end
  field.least, field.most = field.least or 0, field.most or math.huge
  field.split, field.is_strict = splitters[field.cell], warns or field.is_partial or false
end

-- Gives nil, and writes nothing, for a value that Python has to judge. Else it gives 0 if nothing has changed.
---@return number?
function columns.write(cells, at, value, field)
  local a, b, c, d = field.split(value, field)
  if not a or a * 0 + (b or 0) * 0 + (c or 0) * 0 + (d or 0) * 0 ~= 0 then return nil end
  local least, most = field.least, field.most
  if field.is_strict and (min(a, b or a, c or a, d or a) < least or max(a, b or a, c or a, d or a) > most) then
    return nil
  end
  return put(cells, at, a, least, most) + put(cells, at + 1, b, least, most) + put(cells, at + 2, c, least, most)
    + put(cells, at + 3, d, least, most)
end

return columns
