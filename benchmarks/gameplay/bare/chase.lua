local scene = ...
local positions, rotations, turn = scene.positions, scene.rotations, scene.turn
local acos, sin, sqrt = math.acos, math.sin, math.sqrt

local function create(row, seed)
  return { row = row, seed = seed }
end

local function update(self, _, dt)
  local p, q = positions[self.row], rotations[self.row]
  local fx, fy, fz = 50.5 - p.x, 20 - p.y, 50.5 - p.z
  local yaw, pitch = math.atan2(-fx, -fz) / 2, math.atan2(fy, sqrt(fx * fx + fz * fz)) / 2
  local sy, cy, sx, cx = sin(yaw), math.cos(yaw), sin(pitch), math.cos(pitch)
  local x, y, z, w = cy * sx, sy * cx, -sy * sx, cy * cx
  local dot, t = q.x * x + q.y * y + q.z * z + q.w * w, (1 + self.seed) * dt
  if dot < 0 then x, y, z, w, dot = -x, -y, -z, -w, -dot end
  local a, b = 1 - t, t
  if dot < 1 - 1e-12 then
    local angle = acos(dot)
    local sine = sin(angle)
    a, b = sin(a * angle) / sine, sin(b * angle) / sine
  end
  x, y, z, w = a * q.x + b * x, a * q.y + b * y, a * q.z + b * z, a * q.w + b * w
  q.x, q.y, q.z, q.w = x, y, z, w
  fx, fy, fz = turn(x, y, z, w, 0, 0, -0.5 * dt)
  p.x, p.y, p.z = p.x + fx, p.y + fy, p.z + fz
end

return create, update
