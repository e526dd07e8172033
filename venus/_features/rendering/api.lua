-- What Camera has beyond its fields.
local query_cache = require("venus.base.query_cache")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local lengths = require("venus.math.lengths")
local objects = require("venus.base.objects")
local rotation = require("venus.math.rotation")
local space = require("venus.math.space")
local types = require("venus.base.types")

local cameras = component.columns("camera")

-- The middle of the screen, and a camera's focal length, in pixels. A minimised window has no height.
local function lens(row)
  local width, height = query_cache.ask("rendering.screen_width"), query_cache.ask("rendering.screen_height")
  return width / 2, height / 2, math.max(height, 1) / 2 / math.tan(math.rad(cameras.rows[row].fov) / 2)
end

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
function Camera:ScreenPointToRay(point, ...)
  local slot, row = slot_of(self)
  expect.finite_vector(1, types.Vector2, point)
  if slot == 0 then return nil end
  local x, y, focal = lens(row)
  local qx, qy, qz, qw = space.rotation(slot)
  local dx, dy, dz = rotation.apply(qx, qy, qz, qw, lengths.unit(point.x - x, y - point.y, -focal))
  return types.Vector3(space.position(slot)), (types.Vector3(dx + 0, dy + 0, dz + 0))
end

---Where a point in the world is on the screen, or would be if the screen were larger.
---@param point Vector3
---@return Vector2? # nil behind the camera
function Camera:WorldToScreen(point, ...)
  local slot, row = slot_of(self)
  expect.finite_vector(1, types.Vector3, point)
  if slot == 0 then return nil end
  local px, py, pz = space.position(slot)
  local qx, qy, qz, qw = space.rotation(slot)
  local right, up, back = rotation.apply(-qx, -qy, -qz, qw, point.x - px, point.y - py, point.z - pz)
  if back >= 0 then return nil end
  local x, y, focal = lens(row)
  x, y = x + right * (focal / -back), y - up * (focal / -back)
  return x * 0 + y * 0 == 0 and types.Vector2(x, y) or nil
end
