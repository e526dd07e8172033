-- The members of Input that read pointers, and an object's `Fire`. `api.lua` adds the rest of Input.
local expect = require("venus.base.expect")
local game_object = require("venus.api.game_object")
local pointer_events = require("venus.features.input.pointer_events")
local python = require("venus.base.python")
local objects = require("venus.base.objects")
local seats = require("venus.features.input.seats")
local types = require("venus.base.types")
local ui_object = require("venus.api.ui_object")
local wire = require("venus.base.wire")

local function ask(request, source)
  if source == nil then source = "mouse" end
  expect.string(1, source)
  return (python.ask(request, source))
end

---@class Input
local Input = {}

---Where a pointer is, in pixels. One that has never been placed is at (0, 0).
---@param source string? "mouse" by default
---@return Vector2
function Input.PointerPosition(source)
  return (wire.decode(ask("input.pointer_position", source)))
end

---How far it moved in this frame or, in a fixed step, since the last step.
---@param source string? "mouse" by default
---@return Vector2
function Input.PointerDelta(source)
  local seated = seats.switches.seated and (source == nil or source == "mouse") and seats.readings()
  if seated then return (types.Vector2(seated.moved[0], seated.moved[1])) end
  return (wire.decode(ask("input.pointer_delta", source)))
end

---The object that it pointed at as the frame began.
---@param source string? "mouse" by default
---@return AnyObject?
function Input.PointerTarget(source)
  return (objects.handle(ask("input.pointer_target", source)))
end

---@class Object
for Object, class in pairs({ [game_object.methods] = game_object, [ui_object.methods] = ui_object }) do
  local noun = "a " .. class.name

  ---Runs one pointer callback of its behaviors by hand, for keyboard and gamepad menus.
  ---@param callback string such as "OnPointerClick"
  ---@param source string? for the callbacks that take one
  function Object:Fire(callback, source)
    pointer_events.fire(expect.receiver(class.ctype, noun, self), callback, source)
  end
end

return Input
