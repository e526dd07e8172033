-- The Physics class, and the methods that the physics components have beyond their fields.
local ffi = require("ffi")
local query_cache = require("venus.base.query_cache")
local are_moves_far = require("venus.features.physics.moves")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local config = require("venus.config")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local lengths = require("venus.math.lengths")
local objects = require("venus.base.objects")
local store = require("venus.base.store")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local ask, results, istype, Vector3, KEY = python.ask, python.results, ffi.istype, types.Vector3, types.KEY
local FLAGS, FASTEST, LAYERS = config.flags, config.features.physics.fastest, config.features.physics.layers
local STRONGEST_TORQUE = 1e12
local NAMED_LAYERS = {}
for place, name in ipairs(config.features.physics.layer_names) do NAMED_LAYERS[name] = place - 1 end

local function vector(position, v)
  expect.finite_vector(position, Vector3, v)
  return v.x, v.y, v.z
end

local function shortened(x, y, z, longest, what)
  calls.warn(("%s is clamped to %g"):format(what, longest))
  x, y, z = lengths.unit(x, y, z)
  return x * longest, y * longest, z * longest
end

local function put(into, x, y, z, longest, what)
  if x * x + y * y + z * z > longest * longest then x, y, z = shortened(x, y, z, longest, what) end
  into[0], into[1], into[2] = x, y, z
end

local function add(total, x, y, z, longest, what)
  put(total, total[0] + x, total[1] + y, total[2] + z, longest, what)
end

local function is_live(slot)
  return bit.band(store.flags[slot], FLAGS.ACTIVE_IN_HIERARCHY + FLAGS.DOOMED) == FLAGS.ACTIVE_IN_HIERARCHY
end

---@class FixedRigidBody : Component
local Body, body_slot = component.extend("rigid_body")
local bodies, add_impulse = component.columns("rigid_body"), python.quick("physics.add_impulse")

local fetch_velocity = Body.GetVelocity

Body["GetVelocity"] = function(self)
  local slot, row = body_slot(self)
  if slot == 0 then return nil end
  local body = bodies.rows[row]
  body.was_read, bodies.rows[0].was_read = 1, 1
  if body.is_fetched == 0 then return (fetch_velocity(self)) end
  return (Vector3(body.velocity[0], body.velocity[1], body.velocity[2]))
end

local function pushed(row)
  local rows = bodies.rows
  rows[row].is_pushed, rows[0].is_pushed = 1, 1
  return rows[row]
end

---Pushes a dynamic body at its centre of mass throughout the next step.
---@param force Vector3 newtons, in world space
function Body:AddForce(force)
  local slot, row = body_slot(self)
  local x, y, z = vector(1, force)
  if slot ~= 0 then add(pushed(row).force, x, y, z, bodies.rows[row].mass * FASTEST / config.fixed_dt, "the force") end
end

---Changes a dynamic body's momentum at once.
---@param impulse Vector3 newton seconds, in world space
function Body:AddImpulse(impulse)
  local slot, x, y, z = body_slot(self), vector(1, impulse)
  if slot ~= 0 then calls.warn(add_impulse(slot, x, y, z)) end
end

---Twists a dynamic body throughout the next step.
---@param torque Vector3 newton metres, about the world's axes
function Body:AddTorque(torque)
  local slot, row = body_slot(self)
  local x, y, z = vector(1, torque)
  if slot ~= 0 then add(pushed(row).torque, x, y, z, STRONGEST_TORQUE, "the torque") end
end

---@class KinematicController : Character
local Controller, controller_slot = component.extend("kinematic_controller")
local controllers = component.columns("kinematic_controller")

---Calls add up, and the next step applies them, sliding along whatever is in the way.
---@param displacement Vector3 metres, in world space
function Controller:Move(displacement)
  local slot, row = controller_slot(self)
  local x, y, z = vector(1, displacement)
  if is_live(slot) then add(controllers.rows[row].move, x, y, z, FASTEST, "the move in one step") end
end

---@class DynamicCharacter : Character
local Walker, walker_slot = component.extend("dynamic_character")
local walkers = component.columns("dynamic_character")

---Walks at this velocity, relative to the ground, until it is set again.
---@param velocity Vector3 in world space; `y` is ignored
function Walker:SetMoveVelocity(velocity)
  local slot, row = walker_slot(self)
  local x, _, z = vector(1, velocity)
  if slot ~= 0 then put(walkers.rows[row].move, x, 0, z, FASTEST, "the speed") end
end

---Sets its upward speed in the next step, on the ground or off it.
---@param speed number
function Walker:Jump(speed)
  local slot, row = walker_slot(self)
  expect.finite(1, speed)
  if slot ~= 0 and math.abs(speed) > FASTEST then speed = select(2, shortened(0, speed, 0, FASTEST, "the speed")) end
  if is_live(slot) then walkers.rows[row].will_jump, walkers.rows[row].jump = 1, speed end
end

local ground = python.quick("physics.ground")

---@class Character : Component
for Character, of in pairs({ [Controller] = { controller_slot, controllers }, [Walker] = { walker_slot, walkers } }) do
  local slot_of, characters = of[1], of[2]

  ---Whether it stood on ground in the last step.
  ---@return boolean
  function Character:IsGrounded()
    local slot, row = slot_of(self)
    if slot == 0 then return nil end
    return characters.rows[row].is_grounded ~= 0 and is_live(slot)
  end

  ---What it stood on in the last step.
  ---@return GameObject?
  function Character:GetGroundObject()
    local slot = slot_of(self)
    return is_live(slot) and ground(slot) and objects.handle(results[1]) or nil
  end
end

---@class VoxelTerrain : Component
local Terrain, terrain_slot = component.extend("voxel_terrain")
local get_voxel = python.quick("physics.get_voxel")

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
  return get_voxel(slot, x, y, z) and results[1] ~= 0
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
  if slot ~= 0 then ask("physics.set_voxel", slot, x, y, z, solid) end
end

---What a physics query looks at.
---@class QueryOptions
---@field mask (integer|LayerName)[]? The layers to look at; all by default
---@field ignore GameObject? An object whose colliders, and whose body's, are passed over
---@field triggers boolean? Whether triggers count; false by default

local OPTIONS = { mask = "a list of layers", ignore = "a GameObject", triggers = "true or false" }

-- These two recurse, because the JIT inlines that, while a loop would end the trace of every caller.
local function check_options(options, key, ...)
  local value
  key, value = next(options, key)
  if type(key) == "nil" then return end
  if not OPTIONS[key] then
    key = type(key) == "string" and key:sub(1, 80) or types.describe(key)
    blame.raise(('there is no option "%s"%s'):format(key, ask("suggest", key, "mask ignore triggers")))
  end
  if key == "ignore" and not istype(types.GameObject, value) or key == "triggers" and type(value) ~= "boolean" then
    blame.raise(("%s must be %s, got %s"):format(key, OPTIONS[key], types.describe(value)))
  end
  return check_options(options, key)
end

-- Gives nil unless it is a short list of layers.
local function bits_of(mask, count, bits, ...)
  local key, layer = next(mask, count > 0 and count or nil)
  if type(key) == "nil" then return bits % 2 ^ LAYERS end
  if type(layer) == "string" then layer = NAMED_LAYERS[layer] end
  if key ~= count + 1 or count > LAYERS or type(layer) ~= "number" or layer ~= bit.band(layer, LAYERS - 1) then
    return nil
  end
  return bits_of(mask, key, bit.bor(bits, bit.lshift(1, layer)))
end

-- Gives the mask as bits, the slot to ignore, and 1 if triggers count.
local function filter(position, options)
  if options == nil then return 2 ^ LAYERS - 1, 0, 0 end
  if type(options) ~= "table" then expect.wrong(position, "a table of options", options) end
  check_options(options, nil)
  local mask, ignore = rawget(options, "mask"), rawget(options, "ignore")
  local bits = mask == nil and 2 ^ LAYERS - 1 or type(mask) == "table" and bits_of(mask, 0, 0)
    or ask("physics.mask", wire.encode(mask))
  return bits, ignore and ignore[KEY] or 0, rawget(options, "triggers") and 1 or 0
end

local function length(position, metres)
  expect.number(position, metres)
  if metres < 0 or metres ~= metres then
    blame.raise(("argument %d must be 0 or more, got %s"):format(position, metres))
  end
  return metres
end

---Where a ray or a sphere met a collider.
---@class RaycastHit
---@field gameObject GameObject The object that was hit
---@field point Vector3 In the world
---@field normal Vector3 Of the surface there
---@field distance number How far the ray or the sphere's centre went, in metres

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
local raycast, overlap_sphere = python.quick("physics.raycast"), python.quick("physics.overlap_sphere")
local raycast_all, sphere_cast = python.quick("physics.raycast_all"), python.quick("physics.sphere_cast")
local Doubles, HIT_WIDTH = ffi.typeof("const double *"), 5

---The first collider along a ray. One that the ray starts inside is hit at distance 0.
---@param origin Vector3
---@param direction Vector3 of any length; zero hits nothing
---@param maxDistance number? no limit by default
---@param options QueryOptions?
---@return RaycastHit?
function Physics.Raycast(origin, direction, maxDistance, options, ...)
  local x, y, z = vector(1, origin)
  local dx, dy, dz, aimed = lengths.direction(vector(2, direction))
  local reach = maxDistance == nil and math.huge or length(3, maxDistance)
  local mask, ignore, triggers = filter(4, options)
  local far = are_moves_far(x, y, z, dx, dy, dz, reach, 0, ignore)
  if not (aimed and raycast(x, y, z, dx, dy, dz, reach, mask, ignore, triggers, far)) then return nil end
  local slot, distance = results[1], results[2]
  local point = Vector3(x + dx * distance, y + dy * distance, z + dz * distance)
  local normal = Vector3(results[3], results[4], results[5])
  return { gameObject = objects.handle(slot), point = point, normal = normal, distance = distance }
end

local function turn(position, q)
  if not istype(types.Quaternion, q) then expect.wrong(position, "a Quaternion", q) end
  local squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w
  if squared == 0 then blame.raise("a Quaternion of zeros is no rotation; use Quaternion.identity") end
  if squared * 0 ~= 0 then blame.raise(("argument %d must be finite, got %s"):format(position, tostring(q))) end
  return q.x, q.y, q.z, q.w
end

local function hits_in(bytes, hits, x, y, z, dx, dy, dz, ...)
  local at = #hits * HIT_WIDTH
  if at * 8 >= #bytes then return hits end
  local row = ffi.cast(Doubles, bytes) + at
  local slot, distance, normal = row[0], row[1], Vector3(row[2], row[3], row[4])
  local point = Vector3(x + dx * distance, y + dy * distance, z + dz * distance)
  hits[#hits + 1] = { gameObject = objects.handle(slot), point = point, normal = normal, distance = distance }
  return hits_in(bytes, hits, x, y, z, dx, dy, dz)
end

---Where a ray first meets each object along it, nearest first.
---@param origin Vector3
---@param direction Vector3 of any length; zero hits nothing
---@param maxDistance number? no limit by default
---@param options QueryOptions?
---@return RaycastHit[]
function Physics.RaycastAll(origin, direction, maxDistance, options, ...)
  local x, y, z = vector(1, origin)
  local dx, dy, dz, aimed = lengths.direction(vector(2, direction))
  local reach = maxDistance == nil and math.huge or length(3, maxDistance)
  local mask, ignore, triggers = filter(4, options)
  if not aimed then return {} end
  return (hits_in(raycast_all(x, y, z, dx, dy, dz, reach, mask, ignore, triggers), {}, x, y, z, dx, dy, dz))
end

---The first collider that a moving sphere touches. One that it overlaps at the start is hit at distance 0.
---@param origin Vector3 of its centre
---@param radius number
---@param direction Vector3 of any length; zero hits nothing
---@param maxDistance number? no limit by default
---@param options QueryOptions?
---@return RaycastHit?
function Physics.SphereCast(origin, radius, direction, maxDistance, options, ...)
  local x, y, z = vector(1, origin)
  radius = length(2, radius)
  local dx, dy, dz, aimed = lengths.direction(vector(3, direction))
  local reach = maxDistance == nil and math.huge or length(4, maxDistance)
  local mask, ignore, triggers = filter(5, options)
  if not (aimed and sphere_cast(x, y, z, radius, dx, dy, dz, reach, mask, ignore, triggers)) then return nil end
  local slot, distance = results[1], results[2]
  local normal, point = Vector3(results[3], results[4], results[5]), Vector3(results[6], results[7], results[8])
  return { gameObject = objects.handle(slot), point = point, normal = normal, distance = distance }
end

---Each object that has a collider within a box, oldest first.
---@param center Vector3
---@param size Vector3 its full extents
---@param rotation Quaternion?
---@param options QueryOptions?
---@return GameObject[]
function Physics.OverlapBox(center, size, rotation, options, ...)
  local x, y, z = vector(1, center)
  local sx, sy, sz = vector(2, size)
  local qx, qy, qz, qw = 0, 0, 0, 1
  if type(rotation) ~= "nil" then qx, qy, qz, qw = turn(3, rotation) end
  local mask, ignore, triggers = filter(4, options)
  local far = are_moves_far(x, y, z, 0, 0, 0, 0, math.sqrt(sx * sx + sy * sy + sz * sz) / 2, ignore)
  local found = ask("physics.overlap_box", x, y, z, sx, sy, sz, qw, qx, qy, qz, mask, ignore, triggers, far)
  return (objects.handles(wire.slots(found)))
end

---Each object that has a collider within a sphere, oldest first.
---@param center Vector3
---@param radius number
---@param options QueryOptions?
---@return GameObject[]
function Physics.OverlapSphere(center, radius, options, ...)
  local x, y, z = vector(1, center)
  radius = length(2, radius)
  local mask, ignore, triggers = filter(3, options)
  local far = are_moves_far(x, y, z, 0, 0, 0, 0, radius, ignore)
  local found = overlap_sphere(x, y, z, radius, mask, ignore, triggers, far)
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
