-- What Camera has beyond its fields.
local query_cache = require("venus.base.query_cache")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local objects = require("venus.base.objects")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

---@class Camera : Component
local Camera, slot_of, Class = component.extend("camera")

---The first active primary camera.
---@return Camera?
function Class.GetMain(...)
  local object = objects.handle(query_cache.ask("rendering.main_camera"))
  return object and Class.Get(object)
end

---The ray that the camera sees at a point of the screen.
---@param point Vector2 in pixels
---@return Vector3 origin the camera's position
---@return Vector3 direction of length 1
function Camera:ScreenPointToRay(point)
  local slot = slot_of(self)
  expect.finite_vector(1, types.Vector2, point)
  if slot == 0 then return nil end
  local ray = wire.decode(python.ask("rendering.screen_ray", slot, point.x, point.y))
  return ray[1], ray[2]
end

---Where a point in the world is on the screen, or would be if the screen were larger.
---@param point Vector3
---@return Vector2? # nil behind the camera
function Camera:WorldToScreen(point)
  local slot = slot_of(self)
  expect.finite_vector(1, types.Vector3, point)
  return slot ~= 0 and wire.decode(python.ask("rendering.project", slot, point.x, point.y, point.z)) or nil
end
