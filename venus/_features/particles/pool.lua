-- The living particles, in the order they were given off.
--
-- A particle holds only how it began. Where it is follows from its age, so no frame moves it, and no frame rate can
-- change its path. What it shares with its neighbours is in a style, which lasts as long as any of them. They lie in
-- a chain of blocks, so that a frame visits only the blocks in which one dies.
local ffi = require("ffi")
local component = require("venus.api.component")
local layout = require("venus.config").features.particles
local python = require("venus.base.python")
local shares = require("venus.features.particles.shares")

local huge, max, min = math.huge, math.max, math.min

local BLOCK = 256
-- Seconds. A particle whose end falls on a frame is gone in that frame, whichever way the sum of the frames rounds.
local ROUNDING = 1e-7

local Particle = ffi.typeof("struct { double death; float x, y, z, vx, vy, vz; int32_t style; }")
local Block = ffi.typeof("struct { double first_death; int32_t count, next; $ particles[$]; }", Particle, BLOCK)
local Style = ffi.typeof([[struct {
  double lifetime, pace, ax, ay, az, size, growth, r, g, b, a, dr, dg, db, da, serial;
  int32_t batch, account, row, users, next;
}]])
-- Block 0 and style 0 stand for none. Those that are spare are chained by `next`.
local state = ffi.new(ffi.typeof([[struct {
  $ *blocks; $ *styles; double first_death;
  int32_t count, first, last, blocks_made, spare_block, styles_made, spare_style;
}]], Block, Style))
local counts, cursors = ffi.cast("int32_t *", layout.counts), ffi.cast("int32_t *", layout.cursors)
local emitters, used, Floats = component.columns("particles"), shares.used, ffi.typeof("float *")

local pool = { ROUNDING = ROUNDING }

local function allocate(name, Row, count)
  state[name] = ffi.cast("void *", python.ask("particles.allocate", name, ffi.sizeof(Row) * count))
end

local function new_style(emitter, row, account)
  local index = state.spare_style
  if index == 0 then
    index = state.styles_made + 1
    state.styles_made = index
  end
  local style, color, last, gravity = state.styles[index], emitter.color, emitter.last_color, emitter.gravity
  state.spare_style, style.next = style.next, 0
  style.lifetime, style.pace, style.serial, style.row = emitter.lifetime, 1 / emitter.lifetime, emitter.serial, row
  style.batch, style.account = emitter.batch, account
  style.ax, style.ay, style.az = gravity[0] / 2, gravity[1] / 2, gravity[2] / 2
  style.size, style.growth = emitter.size, emitter.last_size - emitter.size
  style.r, style.g, style.b, style.a = color[0], color[1], color[2], color[3]
  style.dr, style.dg = last[0] - color[0], last[1] - color[1]
  style.db, style.da = last[2] - color[2], last[3] - color[3]
  return index
end

-- Gives how many of the wanted `max` and the limit allow. The caller is to `add` that many at once.
function pool.reserve(row, account, wanted)
  if state.blocks == nil then
    allocate("styles", Style, shares.CAPACITY + 1)
    -- Any two neighbours hold more than one block's worth.
    allocate("blocks", Block, 2 * math.ceil(shares.CAPACITY / BLOCK) + 3)
  end
  local emitter = emitters.rows[row]
  local count = shares.take(account, min(wanted, emitter.max - emitter.alive))
  if count == 0 then return 0 end
  if emitter.style == 0 or state.styles[emitter.style].account ~= account then
    emitter.style = new_style(emitter, row, account)
  end
  emitter.alive = emitter.alive + count
  return count
end

local function add_block()
  local blocks, index = state.blocks, state.spare_block
  if index == 0 then
    index = state.blocks_made + 1
    state.blocks_made = index
  end
  local block = blocks[index]
  state.spare_block, block.next, block.count, block.first_death = block.next, 0, 0, huge
  if state.last == 0 then state.first = index else blocks[state.last].next = index end
  state.last = index
end

-- Gives a new particle, which has yet to be placed.
function pool.add(index, death)
  if state.last == 0 or state.blocks[state.last].count == BLOCK then add_block() end
  local block, style = state.blocks[state.last], state.styles[index]
  local particle = block.particles[block.count]
  particle.death, particle.style = death, index
  block.count, block.first_death = block.count + 1, min(block.first_death, death)
  state.count, state.first_death = state.count + 1, min(state.first_death, death)
  style.users, counts[style.batch] = style.users + 1, counts[style.batch] + 1
  return particle
end

local function forget(index)
  local style = state.styles[index]
  local emitter = emitters.rows[style.row]
  style.users, counts[style.batch] = style.users - 1, counts[style.batch] - 1
  state.count, used[style.account] = state.count - 1, used[style.account] - 1
  -- The row may have gone to another emitter.
  if emitter.serial == style.serial then emitter.alive = emitter.alive - 1 end
  if style.users == 0 then
    style.next, state.spare_style = state.spare_style, index
    if emitter.style == index then emitter.style = 0 end
  end
end

local function sweep_block(block, now)
  local particles, kept, first_death = block.particles, 0, huge
  for i = 0, block.count - 1 do
    local death = particles[i].death
    if death > now then
      particles[kept] = particles[i]
      kept, first_death = kept + 1, min(first_death, death)
    else
      forget(particles[i].style)
    end
  end
  block.count, block.first_death = kept, first_death
end

local function absorb(block, index)
  local other = state.blocks[index]
  ffi.copy(block.particles + block.count, other.particles, other.count * ffi.sizeof(Particle))
  block.count, block.first_death = block.count + other.count, min(block.first_death, other.first_death)
  block.next, other.next, state.spare_block = other.next, state.spare_block, index
end

-- Drops those that have died, and gives how many are left.
function pool.sweep(now)
  now = now + ROUNDING
  if now < state.first_death then return state.count end
  local blocks, index, last, first_death = state.blocks, state.first, 0, huge
  while index ~= 0 do
    local block = blocks[index]
    if block.first_death <= now then sweep_block(block, now) end
    local following = block.next
    first_death = min(first_death, block.first_death)
    if last ~= 0 and blocks[last].count + block.count <= BLOCK then absorb(blocks[last], index) else last = index end
    index = following
  end
  state.last, state.first_death = last, first_death
  shares.recount()
  return state.count
end

-- Takes their oldest particles from mods that have more than their share of a limit which others have needed.
function pool.settle(now)
  local account, due = shares.debt()
  if not account then return state.count end
  local index = state.first
  while due > 0 and index ~= 0 do
    local block = state.blocks[index]
    for i = 0, block.count - 1 do
      local particle = block.particles[i]
      if due > 0 and state.styles[particle.style].account == account then
        particle.death, block.first_death, due = -huge, -huge, due - 1
      end
    end
    index = block.next
  end
  state.first_death = -huge
  pool.sweep(now)
  if due == 0 then return pool.settle(now) end
  return state.count
end

local function write_block(block, now, colors, positions, sizes)
  local particles, styles = block.particles, state.styles
  for i = 0, block.count - 1 do
    local particle = particles[i]
    local style = styles[particle.style]
    local batch, age = style.batch, max(style.lifetime - (particle.death - now), 0)
    local at, share = cursors[batch], age * style.pace
    cursors[batch] = at + 1
    local position, color = positions + 3 * at, colors + 4 * at
    position[0] = particle.x + age * (particle.vx + age * style.ax)
    position[1] = particle.y + age * (particle.vy + age * style.ay)
    position[2] = particle.z + age * (particle.vz + age * style.az)
    sizes[at] = style.size + share * style.growth
    color[0] = style.r + share * style.dr
    color[1] = style.g + share * style.dg
    color[2] = style.b + share * style.db
    color[3] = style.a + share * style.da
  end
end

-- Writes all the colors, then the positions, then the sizes. Each batch's go where its cursor says.
function pool.write(now, address)
  local count, colors, index = state.count, ffi.cast(Floats, address), state.first
  local positions, sizes = colors + 4 * count, colors + 7 * count
  while index ~= 0 do
    write_block(state.blocks[index], now, colors, positions, sizes)
    index = state.blocks[index].next
  end
end

return pool
