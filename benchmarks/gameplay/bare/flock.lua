local scene = ...
local positions, sqrt = scene.positions, math.sqrt

local TOO_CLOSE, TOP_SPEED = 4, 3

local function create(row, seed)
  local friends = {}
  for i = 1, 3 do friends[i] = math.max(row - 7 * i, 1) end
  return { row = row, x = seed, y = 0, z = 1, friends = friends }
end

local function update(self, _, dt)
  local p = positions[self.row]
  local px, py, pz, sx, sy, sz = p.x, p.y, p.z, 0, 0, 0
  for _, friend in ipairs(self.friends) do
    local f = positions[friend]
    local x, y, z = f.x - px, f.y - py, f.z - pz
    if x * x + y * y + z * z < TOO_CLOSE then
      sx, sy, sz = sx - x, sy - y, sz - z
    else
      sx, sy, sz = sx + x * 0.1, sy + y * 0.1, sz + z * 0.1
    end
  end
  local x, y, z = self.x + sx * dt, self.y + sy * dt, self.z + sz * dt
  local speed = sqrt(x * x + y * y + z * z)
  if speed > TOP_SPEED then x, y, z = x / speed * TOP_SPEED, y / speed * TOP_SPEED, z / speed * TOP_SPEED end
  self.x, self.y, self.z = x, y, z
  p.x, p.y, p.z = px + x * dt, py + y * dt, pz + z * dt
end

return create, update
