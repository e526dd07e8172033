-- The Physics class, and the methods that the physics components have beyond their fields.
local ffi = require("ffi")
local query_cache = require("venus.base.query_cache")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local lengths = require("venus.math.lengths")
local objects = require("venus.base.objects")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask, istype, KEY = python.ask, ffi.istype, types.KEY

local function vector(position, v)
  expect.finite_vector(position, types.Vector3, v)
  return v.x, v.y, v.z
end

-- On a stale handle it does nothing. Python answers with a warning if it had to clamp.
local function command(request, slot, ...)
  if slot ~= 0 then calls.warn(ask(request, slot, ...)) end
end

---@class FixedRigidBody : Component
local Body, body_slot = component.extend("rigid_body")

---Pushes a dynamic body at its centre of mass throughout the next step.
---@param force Vector3 newtons, in world space
function Body:AddForce(force)
  command("physics.add_force", body_slot(self), vector(1, force))
end

---Changes a dynamic body's momentum at once.
---@param impulse Vector3 newton seconds, in world space
function Body:AddImpulse(impulse)
  command("physics.add_impulse", body_slot(self), vector(1, impulse))
end

---Twists a dynamic body throughout the next step.
---@param torque Vector3 newton metres, about the world's axes
function Body:AddTorque(torque)
  command("physics.add_torque", body_slot(self), vector(1, torque))
end

---@class KinematicController : Character
local Controller, controller_slot = component.extend("kinematic_controller")

---Calls add up, and the next step applies them, sliding along whatever is in the way.
---@param displacement Vector3 metres, in world space
function Controller:Move(displacement)
  command("physics.move", controller_slot(self), vector(1, displacement))
end

---@class DynamicCharacter : Character
local Walker, walker_slot = component.extend("dynamic_character")

---Walks at this velocity, relative to the ground, until it is set again.
---@param velocity Vector3 in world space; `y` is ignored
function Walker:SetMoveVelocity(velocity)
  command("physics.walk", walker_slot(self), vector(1, velocity))
end

---Sets its upward speed in the next step, on the ground or off it.
---@param speed number
function Walker:Jump(speed)
  local slot = walker_slot(self)
  expect.finite(1, speed)
  command("physics.jump", slot, speed)
end

---@class Character : Component
for Character, slot_of in pairs({ [Controller] = controller_slot, [Walker] = walker_slot }) do
  ---Whether it stood on ground in the last step.
  ---@return boolean
  function Character:IsGrounded()
    local slot = slot_of(self)
    if slot == 0 then return nil end
    return ask("physics.ground", slot) ~= nil
  end

  ---What it stood on in the last step.
  ---@return GameObject?
  function Character:GetGroundObject()
    local slot = slot_of(self)
    return (objects.handle(slot ~= 0 and ask("physics.ground", slot) or 0))
  end
end

---@class VoxelTerrain : Component
local Terrain, terrain_slot = component.extend("voxel_terrain")

local function cell(x, y, z)
  expect.finite(1, x)
  expect.finite(2, y)
  expect.finite(3, z)
  return math.floor(x), math.floor(y), math.floor(z)
end

---Whether a voxel is solid. Coordinates are rounded down.
---@param x number
---@param y number
---@param z number
---@return boolean
function Terrain:GetVoxel(x, y, z)
  local slot = terrain_slot(self)
  x, y, z = cell(x, y, z)
  if slot == 0 then return nil end
  return (ask("physics.get_voxel", slot, x, y, z))
end

---Fills or empties a voxel. Coordinates are rounded down.
---@param x number
---@param y number
---@param z number
---@param solid boolean
function Terrain:SetVoxel(x, y, z, solid)
  local slot = terrain_slot(self)
  x, y, z = cell(x, y, z)
  expect.boolean(4, solid)
  command("physics.set_voxel", slot, x, y, z, solid)
end

---What a physics query looks at.
---@class QueryOptions
---@field mask integer[]? The layers to look at; all by default
---@field ignore GameObject? An object whose colliders, and whose body's, are passed over
---@field triggers boolean? Whether triggers count; false by default

local OPTIONS = { mask = "a list of layers", ignore = "a GameObject", triggers = "true or false" }

local function filter(position, options)
  if options == nil then return nil, 0, false end
  if type(options) ~= "table" then expect.wrong(position, "a table of options", options) end
  for key, value in next, options do
    if not OPTIONS[key] then
      key = type(key) == "string" and key:sub(1, 80) or types.describe(key)
      blame.raise(('there is no option "%s"%s'):format(key, ask("suggest", key, "mask ignore triggers")))
    end
    if key == "ignore" and not istype(types.GameObject, value) or key == "triggers" and type(value) ~= "boolean" then
      blame.raise(("%s must be %s, got %s"):format(key, OPTIONS[key], types.describe(value)))
    end
  end
  local mask, ignore = rawget(options, "mask"), rawget(options, "ignore")
  return mask ~= nil and wire.encode(mask) or nil, ignore and ignore[KEY] or 0, rawget(options, "triggers") or false
end

local function length(position, metres)
  expect.number(position, metres)
  if metres < 0 or metres ~= metres then
    blame.raise(("argument %d must be 0 or more, got %s"):format(position, metres))
  end
  return metres
end

---Where a ray met a collider.
---@class RaycastHit
---@field gameObject GameObject The object that was hit
---@field point Vector3 In the world
---@field normal Vector3 Of the surface there
---@field distance number From the ray's origin, in metres

---A contact, as `OnCollisionEnter` and `OnCollisionStay` get it. One that a host fires has what the host put in it.
---@class Collision
---@field gameObject GameObject The other object. For voxel terrain it is a stale handle.
---@field point Vector3 Where they touch, in the world
---@field normal Vector3 From the other object into this one
---@field impulse number What the contact exchanged in this step, in newton seconds
---@field relativeVelocity Vector3 The other's velocity less this one's, before the step

---Queries of the physical world, and its gravity.
---@class Physics
local Physics = {}

---The first collider along a ray. One that the ray starts inside is hit at distance 0.
---@param origin Vector3
---@param direction Vector3 of any length; zero hits nothing
---@param maxDistance number? no limit by default
---@param options QueryOptions?
---@return RaycastHit?
function Physics.Raycast(origin, direction, maxDistance, options)
  local x, y, z = vector(1, origin)
  local dx, dy, dz, aimed = lengths.direction(vector(2, direction))
  local reach = maxDistance == nil and math.huge or length(3, maxDistance)
  local mask, ignore, triggers = filter(4, options)
  return aimed and wire.decode(ask("physics.raycast", x, y, z, dx, dy, dz, reach, mask, ignore, triggers)) or nil
end

---Each object that has a collider within a sphere, oldest first.
---@param center Vector3
---@param radius number
---@param options QueryOptions?
---@return GameObject[]
function Physics.OverlapSphere(center, radius, options)
  local x, y, z = vector(1, center)
  local found = ask("physics.overlap_sphere", x, y, z, length(2, radius), filter(3, options))
  return (objects.handles(wire.slots(found)))
end

---The acceleration of gravity, in metres a second squared.
---@return Vector3
function Physics.GetGravity(...)
  return (wire.decode(query_cache.ask("physics.get_gravity")))
end

---Sets gravity for the whole world.
---@param gravity Vector3 (0, -9.81, 0) at first
function Physics.SetGravity(gravity)
  calls.warn(ask("physics.set_gravity", vector(1, gravity)))
end

classes.publish({ name = "Physics", statics = Physics })
