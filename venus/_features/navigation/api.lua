-- The Nav class, and what NavAgent has beyond its fields.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local config = require("venus.config").features.navigation
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local store = require("venus.base.store")
local types = require("venus.base.types")

local ask, istype, Vector3 = python.ask, ffi.istype, types.Vector3
local Chars, scratch = ffi.typeof("const char *"), ffi.new("double[3]")
local ACTIVE, POINT_BYTES = require("venus.config").flags.ACTIVE_IN_HIERARCHY, 24

local function vector(position, v)
  expect.finite_vector(position, Vector3, v)
  return v.x, v.y, v.z
end

-- Of an answer, whose first byte is no part of a point.
local function point_at(answer, index)
  ffi.copy(scratch, ffi.cast(Chars, answer) + 1 + (index - 1) * POINT_BYTES, POINT_BYTES)
  return (Vector3(scratch[0], scratch[1], scratch[2]))
end

---The size of whoever is to walk.
---@class NavOptions
---@field radius number? 0.5 by default
---@field height number? 2 by default

local function size(position, options, ...)
  if options == nil then return config.radius, config.height end
  if type(options) ~= "table" then expect.wrong(position, "a table of options", options) end
  for key, value in next, options do
    if key ~= "radius" and key ~= "height" then
      key = type(key) == "string" and key:sub(1, 80) or types.describe(key)
      blame.raise(('there is no option "%s"%s'):format(key, ask("suggest", key, "radius height")))
    end
    if type(value) ~= "number" then blame.raise(("%s must be a number, got %s"):format(key, types.describe(value))) end
  end
  return rawget(options, "radius") or config.radius, rawget(options, "height") or config.height
end

---Ways over the static colliders.
---@class Nav
local Nav = {}

---Points on the ground, nearly the shortest way between the standing places nearest to two points.
---@param from Vector3
---@param to Vector3
---@param options NavOptions?
---@return Vector3[]? path nil if they are not connected
---@return string? why if there is none
function Nav.FindPath(from, to, options, ...)
  local x, y, z = vector(1, from)
  local to_x, to_y, to_z = vector(2, to)
  local answer = ask("navigation.find_path", x, y, z, to_x, to_y, to_z, size(3, options))
  if answer:sub(1, 1) == "0" then return nil, answer:sub(2) end
  local path = {}
  for index = 1, (#answer - 1) / POINT_BYTES do
    path[index] = point_at(answer, index)
  end
  return path
end

---The nearest place to stand, or nil if there is none anywhere.
---@param point Vector3
---@param options NavOptions?
---@return Vector3?
function Nav.Nearest(point, options, ...)
  local x, y, z = vector(1, point)
  local answer = ask("navigation.nearest", x, y, z, size(2, options))
  return answer and point_at(answer, 1)
end

classes.publish({ name = "Nav", statics = Nav })

---@class NavAgent : Component
local Agent, slot_of = component.extend("nav_agent")
local agents = component.columns("nav_agent")

---Sets out for a point, or follows an object. Its object then gets `venus:arrived` or `venus:no_path`.
---@param destination Vector3|GameObject
function Agent:SetDestination(destination, ...)
  local slot = slot_of(self)
  if istype(types.GameObject, destination) then
    local target = destination[types.KEY]
    if target == 0 then blame.raise("argument 1 is an object that has been destroyed") end
    if slot ~= 0 then ask("navigation.follow", slot, target) end
    return
  end
  if not istype(Vector3, destination) then expect.wrong(1, "a Vector3 or a GameObject", destination) end
  local x, y, z = vector(1, destination)
  if slot ~= 0 then ask("navigation.go_to", slot, x, y, z) end
end

---Stands still and forgets its destination, with no event.
function Agent:Stop(...)
  local slot = slot_of(self)
  if slot ~= 0 then ask("navigation.stop", slot) end
end

---How it set out to move in the last step, in metres a second. It is level.
---@return Vector3
function Agent:GetVelocity()
  local slot, row = slot_of(self)
  if slot == 0 then return nil end
  if bit.band(store.flags[slot], ACTIVE) == 0 then return (Vector3(0, 0, 0)) end
  local velocity = agents.rows[row].velocity
  return (Vector3(velocity[0], velocity[1], velocity[2]))
end
