-- Quaternion arithmetic on plain numbers, which allocates nothing even where it is not compiled.
-- It takes no branch that would often go either way: with this many numbers in use, LuaJIT may fail to compile one.
local direction = require("venus.math.lengths").direction
local half_angle = require("venus.math.half_angle")

local atan2, sqrt = math.atan2, math.sqrt
local half_of_acute, half_of_any, half_of_degrees = half_angle.of_acute, half_angle.of_any, half_angle.of_degrees

local DEGREES = 180 / math.pi

local rotation = { DEGREES = DEGREES }

function rotation.multiply(ax, ay, az, aw, bx, by, bz, bw)
  return aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz
end

-- Turns a vector by a unit quaternion.
function rotation.apply(qx, qy, qz, qw, x, y, z)
  local tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
  return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx
end

-- Zero gives the identity.
function rotation.normalize(x, y, z, w)
  local length = sqrt(x * x + y * y + z * z + w * w)
  if length == 0 then return 0, 0, 0, 1 end
  return x / length, y / length, z / length, w / length
end

-- Degrees, applied about Z, then X, then Y.
function rotation.from_euler(x, y, z)
  local sx, cx = half_of_degrees(x)
  local sy, cy = half_of_degrees(y)
  local sz, cz = half_of_degrees(z)
  return cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz,
    cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz
end

-- X is within 90 degrees of zero, and Y and Z within 180.
-- No term assumes a length of exactly 1: near straight up or down, the drift of many turns would outweigh the rest.
function rotation.to_euler(x, y, z, w)
  local xx, yy, zz, ww = x * x, y * y, z * z, w * w
  local rise, across, along = 2 * (w * x - y * z), 2 * (x * z + w * y), ww + zz - xx - yy
  local level = sqrt(across * across + along * along)
  if level < 1e-8 then
    -- Straight up or down, Y and Z turn about the same axis, so Y takes it all.
    return rise > 0 and 90 or -90, atan2(2 * (w * y - x * z), ww + xx - yy - zz) * DEGREES, 0
  end
  return atan2(rise, level) * DEGREES, atan2(across, along) * DEGREES,
    atan2(2 * (x * y + w * z), ww + yy - xx - zz) * DEGREES
end

local apply, multiply = rotation.apply, rotation.multiply

-- Points -Z along (fx, fy, fz), with +Y as near to (ux, uy, uz) as it can be.
function rotation.look(fx, fy, fz, ux, uy, uz)
  -- Yaw and pitch aim it; a roll about the aim then brings its up to the one asked for.
  local x, y, z, aimed = direction(fx, fy, fz)
  if not aimed then return 0, 0, 0, 1 end
  local level, sy, cy = sqrt(x * x + z * z), 0, 1
  if level > 1e-150 then sy, cy = half_of_any(-x / level, -z / level) end
  local sx, cx = half_of_acute(y, level)
  local qx, qy, qz, qw = cy * sx, sy * cx, -sy * sx, cy * cx
  if ux ~= 0 or uz ~= 0 or uy < 0 then
    ux, uy, uz = direction(ux, uy, uz)
    local right, up = apply(-qx, -qy, -qz, qw, ux, uy, uz)
    local lean = sqrt(right * right + up * up)
    if lean > 1e-12 then qx, qy, qz, qw = multiply(qx, qy, qz, qw, 0, 0, half_of_any(-right / lean, up / lean)) end
  end
  return qx, qy, qz, qw
end

return rotation
