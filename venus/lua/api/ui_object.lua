-- A UI object's rectangle, and a Get and a Set for each key that Python declares.
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask = python.ask

local class = require("venus.api.object")("UIObject")

---An object of the UI tree. Getters give copies; on a stale handle they give nil, and setters do nothing.
---@class UIObject : Object
local UIObject = class.methods

local function slot_of(object)
  return (expect.receiver(types.UIObject, "a UIObject", object))
end

for _, key in ipairs(wire.decode(ask("ui_keys"))) do
  UIObject["Get" .. key.accessor] = function(self)
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return (wire.decode(ask("get_ui_key", slot, key.name)))
  end
  UIObject["Set" .. key.accessor] = function(self, value)
    local slot = slot_of(self)
    local bytes = wire.try_encode(value) or expect.wrong(1, key.noun, value)
    if slot ~= 0 then ask("set_ui_key", slot, key.name, bytes) end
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
  local rect = wire.decode(ask("ui_rect", slot))
  return rect[1], rect[2], rect[3], rect[4]
end

classes.publish(class)
