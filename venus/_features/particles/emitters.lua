-- Gives off particles. Each has the moment, the place and the direction that it would have at any frame rate.
local clock = require("venus.base.clock")
local component = require("venus.api.component")
local pool = require("venus.features.particles.pool")
local space = require("venus.math.space")
local store = require("venus.base.store")

local band, bxor, rshift, tobit = bit.band, bit.bxor, bit.rshift, bit.tobit
local abs, cos, floor, max, min = math.abs, math.cos, math.floor, math.max, math.min
local rad, sin, sqrt = math.rad, math.sin, math.sqrt
local columns, add, ROUNDING = component.columns("particles"), pool.add, pool.ROUNDING

-- As in `_scene/store.py`.
local ACTIVE_IN_HIERARCHY, DOOMED = 2, 4
local FASTEST, FARTHEST, PERIOD, TURN = 1e9, 1e30, 2 ^ 30, 2 * math.pi
-- Of a particle. With it, one that is due on a frame comes in that frame.
local SLACK = 1e-6

local emitters = {}

-- Directions come from a hash of the emitter and the particle's number, so scripts' random numbers are not touched.
-- Each product is exact in a double.
local function scramble(n)
  n = tobit(bxor(n, rshift(n, 16)) * 747797)
  n = tobit(bxor(n, rshift(n, 13)) * 907633)
  n = tobit(bxor(n, rshift(n, 15)) * 612173)
  return (bxor(n, rshift(n, 16)))
end

-- `along` is how far the emitter had come from its last pose to this one.
local function launch(particle, emitter, number, along)
  local from, to, back = emitter.pose_before, emitter.pose, 1 - along
  particle.x = from[0] * back + to[0] * along
  particle.y = from[1] * back + to[1] * along
  particle.z = from[2] * back + to[2] * along
  local x, y, z = from[3] * back + to[3] * along, from[4] * back + to[4] * along, from[5] * back + to[5] * along
  y = y + 1e-30 -- An axis of no length is up.
  local shrink = 1 / sqrt(x * x + y * y + z * z)
  x, y, z = x * shrink, y * shrink, z * shrink

  local chance = scramble(tobit(number % PERIOD) + scramble(tobit(emitter.serial)))
  local rise = 1 - band(chance, 0xffff) / 0xffff * (1 - cos(rad(emitter.spread)))
  local out, turn = sqrt(max(1 - rise * rise, 0)), rshift(chance, 16) / 0x10000 * TURN
  local u, v = out * cos(turn), out * sin(turn)
  -- A reflection takes (u, rise, v) from about the Y axis to about the emitter's.
  local side = y < 0 and -1 or 1
  local pull, speed = (u * x + v * z) / (1 + abs(y)), emitter.speed
  particle.vx = speed * (u + x * (rise - pull))
  particle.vy = speed * (y * rise - side * (u * x + v * z))
  particle.vz = speed * (v + z * (rise - pull))
end

local function is_sane(pose)
  return abs(pose[0]) + abs(pose[1]) + abs(pose[2]) + abs(pose[3]) + abs(pose[4]) + abs(pose[5]) < FARTHEST
end

local function place(emitter)
  local pose, slot = emitter.pose, emitter.slot_
  pose[0], pose[1], pose[2] = space.position(slot)
  pose[3], pose[4], pose[5] = space.axis(slot, 0, 1, 0)
end

local function remember(emitter)
  local from, to = emitter.pose_before, emitter.pose
  if not is_sane(to) then return 0 end
  from[0], from[1], from[2], from[3], from[4], from[5] = to[0], to[1], to[2], to[3], to[4], to[5]
  return 1
end

local function is_streaming(emitter)
  return band(store.flags[emitter.slot_], ACTIVE_IN_HIERARCHY + DOOMED) == ACTIVE_IN_HIERARCHY and emitter.rate > 0
end

local function account_of(emitter)
  return emitter.payer ~= 0 and emitter.payer or store.owner[emitter.slot_]
end

local function stream(emitter, row, now, dt)
  local rate, lifetime, streamed = min(emitter.rate, FASTEST), emitter.lifetime, emitter.streamed
  local total = emitter.owed + rate * dt
  local last = floor(total + SLACK)
  emitter.owed, emitter.streamed = total - last, (streamed + last) % PERIOD
  -- In a long frame the earliest have died already.
  local first = max(floor(total - (lifetime - ROUNDING) * rate), 0) + 1
  if last < first or lifetime <= ROUNDING then return end
  local wanted = last - first + 1
  local count = pool.reserve(row, emitter.driver ~= 0 and emitter.driver or account_of(emitter), wanted)
  for i = count - 1, 0, -1 do
    local number = last - floor(i * wanted / count)
    local age = max(total - number, 0) / rate
    launch(add(emitter.style, now + lifetime - age), emitter, streamed + number, max(1 - age / dt, 0))
  end
end

-- `patron` is the account of the mod that asks, if one does.
function emitters.burst(row, wanted, patron)
  local emitter, now = columns.rows[row], clock.time
  if band(store.flags[emitter.slot_], ACTIVE_IN_HIERARCHY) == 0 or emitter.lifetime <= ROUNDING then return end
  emitter.last_asked = min(wanted, PERIOD)
  emitter.asked = (emitter.asked + emitter.last_asked) % 2 ^ 52
  columns.stamps[row], columns.latest = store.epoch, store.epoch
  place(emitter)
  if not is_sane(emitter.pose) then return end
  pool.sweep(now)
  local count = pool.reserve(row, patron or account_of(emitter), wanted)
  for i = 0, count - 1 do
    launch(add(emitter.style, now + emitter.lifetime), emitter, -1 - emitter.burst - i, 1)
  end
  emitter.burst = (emitter.burst + count) % PERIOD
end

-- Before a frame: those that are not running yet start from where they are.
function emitters.start(last_row)
  for row = 1, last_row do
    local emitter = columns.rows[row]
    if emitter.is_running == 0 and is_streaming(emitter) then
      place(emitter)
      emitter.is_running = remember(emitter)
    end
  end
end

-- After the frame's scripts. Gives how many particles are alive.
function emitters.advance(last_row, now, dt)
  pool.sweep(now)
  for row = 1, last_row do
    local emitter = columns.rows[row]
    if is_streaming(emitter) then
      if emitter.is_placed == 0 then place(emitter) end
      if emitter.is_running ~= 0 and dt > 0 and is_sane(emitter.pose) then stream(emitter, row, now, dt) end
      emitter.is_running = remember(emitter)
    else
      emitter.is_running = 0
    end
    emitter.is_placed = 0
  end
  return (pool.settle(now))
end

return emitters
