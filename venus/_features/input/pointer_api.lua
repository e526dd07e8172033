-- The members of Input that read pointers. `input.lua` adds the rest.
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local objects = require("venus.base.objects")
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
  return (wire.decode(ask("pointer_position", source)))
end

---How far it moved in this frame or, in a fixed step, since the last step.
---@param source string? "mouse" by default
---@return Vector2
function Input.PointerDelta(source)
  return (wire.decode(ask("pointer_delta", source)))
end

---The object that it pointed at as the frame began.
---@param source string? "mouse" by default
---@return AnyObject?
function Input.PointerTarget(source)
  return (objects.handle(ask("pointer_target", source)))
end

return Input
