local scene = ...
local positions = scene.positions

local function create(row, seed)
  return { row = row, seed = seed, x = seed, y = 5 + 5 * seed, z = 0 }
end

local function update(self, _, dt)
  local p = positions[self.row]
  self.y = self.y - 10 * dt
  local x, y, z = p.x + self.x * dt, p.y + self.y * dt, p.z + self.z * dt
  if y < 0 then y, self.y = 0, 5 + 5 * self.seed end
  p.x, p.y, p.z = x, y, z
end

return create, update
