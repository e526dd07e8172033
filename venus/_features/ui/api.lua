-- A UI object's rectangle, a Get and a Set for each of its keys, and the Screen class.
local classes = require("venus.base.classes")
local config = require("venus.config")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local query_cache = require("venus.base.query_cache")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask = python.ask

---@class UIObject
local UIObject = require("venus.api.ui_object").methods

local function slot_of(object)
  return (expect.receiver(types.UIObject, "a UIObject", object))
end

for _, key in ipairs(config.features.ui.keys) do
  UIObject["Get" .. key.accessor] = function(self)
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return (wire.decode(ask("ui.get_key", slot, key.name)))
  end
  UIObject["Set" .. key.accessor] = function(self, value)
    local slot = slot_of(self)
    local bytes = wire.try_encode(value) or expect.wrong(1, key.noun, value)
    if slot ~= 0 then ask("ui.set_key", slot, key.name, bytes) end
  end
end

---Its rectangle on the screen, in pixels, with every change so far.
---@return number x
---@return number y
---@return number width
---@return number height
function UIObject:GetRect()
  local slot = slot_of(self)
  if slot == 0 then return nil end
  local rect = wire.decode(ask("ui.rect", slot))
  return rect[1], rect[2], rect[3], rect[4]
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
