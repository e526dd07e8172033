-- Flocking with FFI vectors and no checks, which LuaJIT allocates just where it does those of the script.
local scene = ...
local ffi = require("ffi")
local positions, sqrt = scene.positions, math.sqrt

local TOO_CLOSE, TOP_SPEED = 4, 3

local V
V = ffi.metatype("struct { double x, y, z; }", {
  __add = function(a, b) return (V(a.x + b.x, a.y + b.y, a.z + b.z)) end,
  __sub = function(a, b) return (V(a.x - b.x, a.y - b.y, a.z - b.z)) end,
  __mul = function(a, b) return (V(a.x * b, a.y * b, a.z * b)) end,
})

local function squared(v)
  return v.x * v.x + v.y * v.y + v.z * v.z
end

local function position_of(row)
  return (V(positions[row].x, positions[row].y, positions[row].z))
end

local function create(row, seed)
  local friends = {}
  for i = 1, 3 do friends[i] = math.max(row - 7 * i, 1) end
  return { row = row, velocity = V(seed, 0, 1), friends = friends }
end

local function update(self, _, dt)
  local position, steering = position_of(self.row), V(0, 0, 0)
  for _, friend in ipairs(self.friends) do
    local offset = position_of(friend) - position
    if squared(offset) < TOO_CLOSE then steering = steering - offset else steering = steering + offset * 0.1 end
  end
  local velocity = self.velocity + steering * dt
  local speed = sqrt(squared(velocity))
  if speed > TOP_SPEED then velocity = V(velocity.x / speed, velocity.y / speed, velocity.z / speed) * TOP_SPEED end
  self.velocity, position = velocity, position + velocity * dt
  local row = positions[self.row]
  row.x, row.y, row.z = position.x, position.y, position.z
end

return create, update
