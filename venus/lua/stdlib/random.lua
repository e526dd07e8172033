-- Each script's own stream of random numbers: xoshiro128++, whose state is four plain numbers.
local coerce = require("venus.stdlib.coerce")
local python = require("venus.base.python")
local transaction = require("venus.base.transaction")

local bxor, lshift, rol, rshift, tobit, floor = bit.bxor, bit.lshift, bit.rol, bit.rshift, bit.tobit, math.floor
local number, select = coerce.number, select

local function step(state)
  local a, b, c, d = state[1], state[2], state[3], state[4]
  local result = tobit(rol(a + d, 7) + a)
  c, d = bxor(c, a), bxor(d, b)
  state[1], state[2], state[3], state[4] = bxor(a, d), bxor(b, c), bxor(c, lshift(b, 9)), rol(d, 11)
  return result
end

local function seed(state, text)
  local bytes = python.ask("random_seed", text)
  for i = 1, 4 do
    local a, b, c, d = bytes:byte(4 * i - 3, 4 * i)
    state[i] = tobit(a + 0x100 * b + 0x10000 * c + 0x1000000 * d)
  end
end

-- Gives `math.random` and `math.randomseed` for the script known as `key`, and their state.
-- The builtins serve only to refuse arguments.
return function(key)
  local state = { 0, 0, 0, 0 }
  seed(state, key)

  local function random(...)
    if transaction.open then transaction.open.keep_table(state) end
    local unit = (rshift(step(state), 5) * 2 ^ 26 + rshift(step(state), 6)) * 2 ^ -53
    local count, low, high = select("#", ...), ...
    if count == 0 then return unit end
    if count == 1 then low, high = 1, low end
    low, high = number(low), number(high)
    if not (low and high) then return math.random(...) end
    return floor(unit * (high - low + 1)) + low
  end

  local function randomseed(...)
    if transaction.open then transaction.open.keep_table(state) end
    -- With no argument LuaJIT asks the system for a seed. The stream gives it here, so that a run can be repeated.
    local value = select("#", ...) == 0 and step(state) or number((...))
    if not value then return math.randomseed(...) end
    seed(state, ("%.17g"):format(value))
  end

  return random, randomseed, state
end
