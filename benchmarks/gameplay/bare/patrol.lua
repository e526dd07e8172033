local scene = ...
local positions, rotations, sin, cos, sqrt = scene.positions, scene.rotations, math.sin, math.cos, math.sqrt

local function create(row, seed)
  local p = positions[row]
  return {
    row = row, seed = seed, state = "walk", left = 0,
    home = { x = p.x, y = p.y, z = p.z }, post = { x = p.x + (1 + seed), y = p.y, z = p.z + 2 * seed },
  }
end

local function go(self, goal, step, next_state)
  local p = positions[self.row]
  local x, y, z = goal.x - p.x, goal.y - p.y, goal.z - p.z
  local left = sqrt(x * x + y * y + z * z)
  if left <= step then
    p.x, p.y, p.z = goal.x, goal.y, goal.z
  else
    local t = step / left
    p.x, p.y, p.z = p.x + x * t, p.y + y * t, p.z + z * t
  end
  x, y, z = goal.x - p.x, goal.y - p.y, goal.z - p.z
  if sqrt(x * x + y * y + z * z) < 0.01 then self.state, self.left = next_state, 0.2 + self.seed end
end

local function update(self, _, dt)
  if self.state == "walk" then
    go(self, self.post, 2 * dt, "wait")
  elseif self.state == "run" then
    go(self, self.home, 5 * dt, "turn")
  else
    self.left = self.left - dt
    if self.state == "turn" then
      local q, half = rotations[self.row], 90 * dt * (math.pi / 360)
      local s, c = sin(half), cos(half)
      q.x, q.y, q.z, q.w = q.x * c - q.z * s, q.w * s + q.y * c, q.z * c + q.x * s, q.w * c - q.y * s
    end
    if self.left < 0 then self.state = self.state == "wait" and "run" or "walk" end
  end
end

return create, update
