local scene = ...
local positions, rotations, sin, cos = scene.positions, scene.rotations, math.sin, math.cos

local TX, TW = sin(math.rad(10)), cos(math.rad(10))

local function create(row, seed)
  local p = positions[row]
  return { row = row, x = p.x, y = p.y, z = p.z, radius = 1 + seed, speed = 40 + 60 * seed }
end

local function update(self, now)
  local half = now * self.speed * (math.pi / 360)
  local s, c = sin(half), cos(half)
  local x, y, z, w = TX * c, TW * s, TX * s, TW * c
  local tx, ty = -2 * y * self.radius, 2 * x * self.radius
  local p, q = positions[self.row], rotations[self.row]
  p.x, p.y, p.z = self.x + w * tx - z * ty, self.y + w * ty + z * tx, self.z - self.radius + x * ty - y * tx
  q.x, q.y, q.z, q.w = x, y, z, w
end

return create, update
