-- The Debug class.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local format = require("venus.features.debug.format")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local Vector2, Vector3, Color = types.Vector2, types.Vector3, types.Color
local WHITE, LONGEST_TEXT = Color(1, 1, 1, 1), 200
local add_line, add_sphere = python.quick("debug.line"), python.quick("debug.sphere")

local function not_negative(position, number)
  if type(number) ~= "number" or number ~= number then expect.finite(position, number) end
  if number < 0 then blame.raise(("argument %d cannot be negative, got %s"):format(position, number)) end
end

-- The two arguments that every shape ends in.
local function style(position, color, seconds)
  if type(color) == "nil" then color = WHITE end
  if type(seconds) == "nil" then seconds = 0 end
  if types.name_of(color) ~= "Color" then expect.wrong(position, "a Color", color) end
  not_negative(position + 1, seconds)
  return color, seconds
end

---For seeing what a script does. None of it changes the game.
---@class Debug
local Debug = {}

---Any value as text. A table's entries are in order of key, and one that holds itself is marked `<cycle>`.
---@param value any
---@param depth integer? how many levels of tables to open
---@return string
function Debug.Inspect(value, depth, ...)
  if type(depth) ~= "nil" then not_negative(2, depth) end
  calls.prepare(false)
  return (format.text(value, depth))
end

---The calls that led here within the running callback, innermost first, one to a line.
---@return string
function Debug.Traceback(...)
  local places, lines, frame = blame.trace(), {}, stack.top()
  places[1] = places[1] or blame.start_of(frame.fn, frame.script) -- A tail call has erased the caller.
  for i, place in ipairs(places) do
    lines[i] = ("at %s:%d in %s"):format(place.file, place.line, place.name or frame.callback or "the file's scope")
  end
  return (table.concat(lines, "\n"))
end

---Draws a line in the world, over all else.
---@param from Vector3
---@param to Vector3
---@param color Color? white by default
---@param seconds number? of game time; by default it lasts one frame
function Debug.DrawLine(from, to, color, seconds, ...)
  expect.finite_vector(1, Vector3, from)
  expect.finite_vector(2, Vector3, to)
  color, seconds = style(3, color, seconds)
  add_line(from.x, from.y, from.z, to.x, to.y, to.z, color.r, color.g, color.b, color.a, seconds)
end

---Draws the outline of a sphere.
---@param center Vector3
---@param radius number
---@param color Color?
---@param seconds number?
function Debug.DrawSphere(center, radius, color, seconds, ...)
  expect.finite_vector(1, Vector3, center)
  expect.finite(2, radius)
  not_negative(2, radius)
  color, seconds = style(3, color, seconds)
  add_sphere(center.x, center.y, center.z, radius, color.r, color.g, color.b, color.a, seconds)
end

---Draws up to 200 bytes of text: centred on a point of the world, or from a pixel of the screen.
---@param at Vector3|Vector2
---@param text any what is no string is worded as by `Inspect`
---@param color Color?
---@param seconds number?
function Debug.DrawText(at, text, color, seconds, ...)
  local is_flat = types.name_of(at) == "Vector2"
  expect.finite_vector(1, is_flat and Vector2 or Vector3, at)
  color, seconds = style(3, color, seconds)
  text = (type(text) == "string" and text or format.text(text, nil, LONGEST_TEXT)):sub(1, LONGEST_TEXT)
  local place = is_flat and { at.x, at.y } or { at.x, at.y, at.z }
  python.ask("debug.text", text, seconds, color.r, color.g, color.b, color.a, unpack(place))
end

classes.publish({ name = "Debug", statics = Debug })
