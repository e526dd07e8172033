local scene = ...
local positions, rotations, scales, turn = scene.positions, scene.rotations, scene.scales, scene.turn

local function create(row, seed)
  return { row = row, parent = scene.parent_of(row), x = seed, y = 1, z = 3 }
end

local function update(self, _, dt)
  local p, o, q, s = positions[self.row], positions[self.parent], rotations[self.parent], scales[self.parent]
  local gx, gy, gz = turn(q.x, q.y, q.z, q.w, self.x, self.y, self.z)
  local x, y, z = turn(q.x, q.y, q.z, q.w, p.x * s.x, p.y * s.y, p.z * s.z)
  local t = 0.5 * dt
  x, y, z = x + o.x, y + o.y, z + o.z
  x, y, z = x + (o.x + gx - x) * t, y + (o.y + gy - y) * t, z + (o.z + gz - z) * t
  x, y, z = turn(-q.x, -q.y, -q.z, q.w, x - o.x, y - o.y, z - o.z)
  p.x, p.y, p.z = x / s.x, y / s.y, z / s.z
end

return create, update
