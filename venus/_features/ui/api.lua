-- A UI object's rectangle, a Get and a Set for each of its keys, and the Screen class.
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local columns = require("venus.base.columns")
local config = require("venus.config")
local expect = require("venus.base.expect")
local layout = require("venus.features.ui.layout")
local python = require("venus.base.python")
local query_cache = require("venus.base.query_cache")
local store = require("venus.base.store")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")
local ui_object = require("venus.api.ui_object")
local wire = require("venus.base.wire")

local max, min, type = math.max, math.min, type
local BOX, FILL = config.features.ui.box, #config.features.ui.shares
local shared, STRIDE = columns.of(BOX), BOX.stride
local resized, find_cells = python.quick("ui.resized"), python.quick("ui.find_cells")

---@class UIObject
local UIObject = ui_object.methods

local function slot_of(object)
  return (expect.receiver(types.UIObject, "a UIObject", object))
end

-- The keys that decide a size, or the order of drawing. Python has to hear of each change to them.
local ASKS = { min_size = "sizing", max_size = "sizing", margin = "sizing", z = "order", modal = "order" }
local keys = {}

local function encode(value, noun)
  return wire.try_encode(value) or expect.wrong(1, noun, value)
end

-- With the script's line, since a size may turn out to be a mistake only once it has been laid out.
local function ask_from_here(request, slot, which, bytes)
  local place = blame.caller()
  python.ask(request, slot, which, bytes, place and place.file or "", place and place.line or 0)
end

local function ask_to_set(slot, key, value, ...)
  local bytes = encode(value, key.noun)
  if slot == 0 then return end
  if key.name == "size" or ASKS[key.name] == "sizing" then
    ask_from_here("ui.set_sizing_key", slot, key.name, bytes)
  else
    python.ask("ui.set_key", slot, key.name, bytes)
  end
end

local function report_size(slot, row, ...)
  local box = layout.shared.rows[row]
  layout.mark(row)
  if box.is_stacked + box.is_watched ~= 0 then resized(slot) end
end

local function setter(key)
  local at, is_anchor = key.at, key.name == "anchor"
  local mark = key.name == "opacity" and layout.fade or layout.mark
  if ASKS[key.name] then return function(self, value, ...) ask_to_set(slot_of(self), key, value) end end
  local function set(self, value, ...)
    local slot = slot_of(self)
    if transaction.open then transaction.open.keep_value(self, UIObject["Get" .. key.accessor], set) end
    local row = store.box[slot]
    local change = slot ~= 0 and columns.write(shared.cells, row * STRIDE + at, value, key)
    if not change then
      ask_to_set(slot, key, value)
    elseif change ~= 0 then
      mark(row)
      if is_anchor and layout.shared.rows[row].is_watched ~= 0 then resized(slot) end
    end
  end
  transaction.aware[set] = true
  return set
end

local function read_sides(cells, at)
  return { cells[at], cells[at + 1], cells[at + 2], cells[at + 3] }
end

for _, key in ipairs(BOX.fields) do
  local read, at = key.cell == "sides" and read_sides or columns.readers[key.cell], key.at
  columns.prepare(key, false) -- As with a color, an animation may overshoot without a warning.
  keys[key.name] = key

  UIObject["Get" .. key.accessor] = function(self)
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return (read(shared.cells, store.box[slot] * STRIDE + at, key))
  end

  UIObject["Set" .. key.accessor] = setter(key)
end

local SIZE = keys.size

for name in pairs(ASKS) do ui_object.needs_python[name] = function() return true end end

function ui_object.needs_python.size(slot)
  local box = layout.shared.rows[store.box[slot]]
  return box.is_stacked + box.is_watched + box.size[2] + box.size[3] ~= 0
end

local function placed(slot, ...)
  local screen = layout.shared.rows[0]
  if screen.has_stacks_due + screen.is_polled ~= 0 then find_cells(slot) end
  layout.lay_out()
  return layout.shared.rows[store.box[slot]]
end

UIObject["Get" .. SIZE.accessor] = function(self, ...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  local box = layout.shared.rows[store.box[slot]]
  local is_own = box.anchor ~= FILL and layout.shared.rows[box.parent].is_watched == 0
  local size = is_own and box.size or placed(slot).room
  return (types.Vector2(size[0], size[1]))
end

UIObject["Set" .. SIZE.accessor] = function(self, value, ...)
  local slot = slot_of(self)
  local row = store.box[slot]
  local size = layout.shared.rows[row].size
  local is_in_pixels = slot ~= 0 and size[2] + size[3] == 0
  local change = is_in_pixels and columns.write(shared.cells, row * STRIDE + SIZE.at, value, SIZE)
  if not change then
    ask_to_set(slot, SIZE, value)
  elseif change ~= 0 then
    report_size(slot, row)
  end
end

local function set_length(slot, axis, value, ...)
  local row = store.box[slot]
  local size = layout.shared.rows[row].size
  if slot == 0 or type(value) ~= "number" or value * 0 ~= 0 or size[axis + 2] ~= 0 then
    local bytes = encode(value, 'a number, "auto", "fill" or a percentage')
    if slot ~= 0 then ask_from_here("ui.set_length", slot, axis, bytes) end
  elseif size[axis] ~= value then
    size[axis] = min(max(value, SIZE.least), SIZE.most)
    report_size(slot, row)
  end
end

---Sets the first of `size`.
---@param value number|"auto"|"fill"|string pixels, or a percentage such as `"50%"`
function UIObject:SetWidth(value, ...)
  set_length(slot_of(self), 0, value)
end

---Sets the second of `size`.
---@param value number|"auto"|"fill"|string pixels, or a percentage such as `"50%"`
function UIObject:SetHeight(value, ...)
  set_length(slot_of(self), 1, value)
end

---Its rectangle on the screen, in pixels, with every change so far. It leaves rotation out.
---@return number x
---@return number y
---@return number width
---@return number height
function UIObject:GetRect(...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  local rect = placed(slot).rect
  return rect[0], rect[1], rect[2], rect[3]
end

---What the game is drawn on.
---@class Screen
local Screen = {}

---The width and height, in pixels.
---@return Vector2
function Screen.GetSize(...)
  return (wire.decode(query_cache.ask("ui.screen_size")))
end

---Asks the host to fill the screen with the game, or to go back to a window.
---@param on boolean
function Screen.SetFullscreen(on, ...)
  expect.boolean(1, on)
  python.ask("ui.set_fullscreen", on)
end

---What `SetFullscreen` last asked for.
---@return boolean
function Screen.IsFullscreen(...)
  return (python.ask("ui.is_fullscreen"))
end

---Asks the host for a window of this size, in pixels. `GetSize` follows once the host has granted it.
---@param size Vector2
function Screen.SetWindowSize(size, ...)
  expect.finite_vector(1, types.Vector2, size)
  python.ask("ui.set_window_size", size.x, size.y)
end

classes.publish({ name = "Screen", statics = Screen })
