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

-- As in `cameras.py`.
local LOWEST = 1e-6

-- The middle of the screen; the pixels to a metre, one metre ahead; and whether depth leaves that as it is.
-- A minimised window has no height.
local function lens(row)
  local width, height = query_cache.ask("rendering.screen_width"), query_cache.ask("rendering.screen_height")
  local camera = cameras.rows[row]
  local is_orthographic = camera.orthographic > 0
  local seen = is_orthographic and math.max(camera.orthographic, LOWEST) or 2 * math.tan(math.rad(camera.fov) / 2)
  return width / 2, height / 2, math.max(height, 1) / seen, is_orthographic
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
---@return Vector3 origin the camera's position or, if it is orthographic, the point level with it
---@return Vector3 direction of length 1
function Camera:ScreenPointToRay(point, ...)
  local slot, row = slot_of(self)
  expect.finite_vector(1, types.Vector2, point)
  if slot == 0 then return nil end
  local x, y, scale, is_orthographic = lens(row)
  local qx, qy, qz, qw = space.rotation(slot)
  if is_orthographic then
    local px, py, pz = space.position(slot)
    local ox, oy, oz = rotation.apply(qx, qy, qz, qw, (point.x - x) / scale, (y - point.y) / scale, 0)
    local fx, fy, fz = rotation.apply(qx, qy, qz, qw, 0, 0, -1)
    return types.Vector3(px + ox, py + oy, pz + oz), (types.Vector3(fx + 0, fy + 0, fz + 0))
  end
  local dx, dy, dz = rotation.apply(qx, qy, qz, qw, lengths.unit(point.x - x, y - point.y, -scale))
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
  local x, y, scale, is_orthographic = lens(row)
  if not is_orthographic then scale = scale / -back end
  x, y = x + right * scale, y - up * scale
  return x * 0 + y * 0 == 0 and types.Vector2(x, y) or nil
end
