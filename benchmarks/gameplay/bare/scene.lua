-- Runs one of the other files here as plainly as LuaJIT allows: numbers in tables, and transforms in arrays.
local source, count, family = ...
local ffi = require("ffi")

local rows = count + count / family + 1
local scene = {
  positions = ffi.new("struct { double x, y, z; }[?]", rows),
  rotations = ffi.new("struct { double x, y, z, w; }[?]", rows),
  scales = ffi.new("struct { double x, y, z; }[?]", rows),
}

function scene.parent_of(row)
  return count + math.ceil(row / family)
end

function scene.turn(qx, qy, qz, qw, x, y, z)
  local tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
  return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx
end

local create, update = loadstring(source)(scene)
local instances, now = {}, 0

local bare = {}

function bare.place(row, x, y, z, qx, qy, qz, qw)
  scene.positions[row], scene.rotations[row], scene.scales[row] = { x, y, z }, { qx, qy, qz, qw }, { 1, 1, 1 }
end

function bare.start(...)
  for row, seed in ipairs(...) do instances[row] = create(row, seed) end
end

function bare.frame(dt)
  now = now + dt
  local time = now
  for i = 1, count do update(instances[i], time, dt) end
end

function bare.position(row)
  local p = scene.positions[row]
  return p.x, p.y, p.z
end

return bare
