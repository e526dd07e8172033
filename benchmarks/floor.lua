-- Spinning in bare LuaJIT: no engine, sandbox or handles. Returns a function that runs one frame.
-- Given the source of Venus's `half_angle.lua`, it uses that in place of the C library.
local count, source = ...
local ffi = require("ffi")
local sin, cos = math.sin, math.cos

local rotations = ffi.new("double[?]", 4 * count)
local now = 0

local function update(self)
  local half = now * self.speed * 0.5
  local at = self.offset
  rotations[at] = 0
  rotations[at + 1] = sin(half)
  rotations[at + 2] = 0
  rotations[at + 3] = cos(half)
end

if source then
  package.loaded.half_angle = loadstring(source)()
  local half_of_degrees = package.loaded.half_angle.of_degrees
  function update(self)
    local at, s, c = self.offset, half_of_degrees(now * self.speed * (180 / math.pi))
    rotations[at], rotations[at + 1], rotations[at + 2], rotations[at + 3] = 0, s, 0, c
  end
end

local instances = {}
for i = 0, count - 1 do
  instances[i + 1] = { speed = 1 + i % 100 / 100, offset = 4 * i, update = update }
end

return function(dt)
  now = now + dt
  for i = 1, count do
    instances[i]:update()
  end
end
