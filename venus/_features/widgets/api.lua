-- The UI class, and a scroll's value.
local ffi = require("ffi")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

---The widget that keys and gamepads work.
---@class UI
local UI = {}

---Selects a widget, and scrolls it into view. One outside the active modal is ignored.
---@param object UIObject? nil selects nothing
function UI.Select(object)
  if type(object) ~= "nil" and not ffi.istype(types.UIObject, object) then
    expect.wrong(1, "a UIObject or nil", object)
  end
  python.ask("widgets.select", object and objects.exists(object[types.KEY]) and object[types.KEY] or 0)
end

---The selected widget's object.
---@return UIObject?
function UI.GetSelected()
  return (objects.handle(python.ask("widgets.selected")))
end

classes.publish({ name = "UI", statics = UI })

-- How far a scroll can go depends on the layout, which a field's own accessors cannot ask.
local scroll, receiver = component.extend("scroll")
local get_value, set_value = scroll.GetValue, scroll.SetValue

local function settle(handle)
  local slot = receiver(handle)
  if slot ~= 0 then python.ask("widgets.settle_scroll", slot) end
end

scroll["GetValue"] = function(self, ...)
  settle(self)
  return (get_value(self))
end

scroll["SetValue"] = function(self, value, ...)
  set_value(self, value)
  settle(self)
end

transaction.aware[scroll.SetValue] = true
