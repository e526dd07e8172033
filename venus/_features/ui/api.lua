-- A UI object's rectangle, a Get and a Set for each of its keys, and the Screen class.
local classes = require("venus.base.classes")
local columns = require("venus.base.columns")
local config = require("venus.config")
local expect = require("venus.base.expect")
local layout = require("venus.features.ui.layout")
local python = require("venus.base.python")
local query_cache = require("venus.base.query_cache")
local store = require("venus.base.store")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local BOX = config.features.ui.box
local shared, STRIDE = columns.of(BOX), BOX.stride
local resized, find_cells = python.quick("ui.resized"), python.quick("ui.find_cells")

---@class UIObject
local UIObject = require("venus.api.ui_object").methods

local function slot_of(object)
  return (expect.receiver(types.UIObject, "a UIObject", object))
end

for _, key in ipairs(BOX.fields) do
  local read, at, is_size = columns.readers[key.cell], key.at, key.name == "size"
  columns.prepare(key, false) -- As with a color, an animation may overshoot without a warning.

  UIObject["Get" .. key.accessor] = function(self)
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return (read(shared.cells, store.box[slot] * STRIDE + at, key))
  end

  UIObject["Set" .. key.accessor] = function(self, value, ...)
    local slot = slot_of(self)
    local row = store.box[slot]
    local change = slot ~= 0 and columns.write(shared.cells, row * STRIDE + at, value, key)
    if not change then
      local bytes = wire.try_encode(value) or expect.wrong(1, key.noun, value)
      if slot ~= 0 then python.ask("ui.set_key", slot, key.name, bytes) end
    elseif change ~= 0 then
      layout.mark(row)
      if is_size and layout.shared.rows[row].is_stacked ~= 0 then resized(slot) end
    end
  end
end

---Its rectangle on the screen, in pixels, with every change so far.
---@return number x
---@return number y
---@return number width
---@return number height
function UIObject:GetRect(...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  if layout.shared.rows[0].has_stacks_due ~= 0 then find_cells(slot) end
  layout.lay_out()
  local rect = layout.shared.rows[store.box[slot]].rect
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

classes.publish({ name = "Screen", statics = Screen })
