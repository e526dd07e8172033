-- Each script's own stream of random numbers: xoshiro128++, whose state is four plain numbers.
local blame = require("venus.blame")
local host = require("venus.host")
local types = require("venus.types")

local bxor, lshift, rol, rshift, tobit, floor = bit.bxor, bit.lshift, bit.rol, bit.rshift, bit.tobit, math.floor

local function step(state)
  local a, b, c, d = state[1], state[2], state[3], state[4]
  local result = tobit(rol(a + d, 7) + a)
  c, d = bxor(c, a), bxor(d, b)
  state[1], state[2], state[3], state[4] = bxor(a, d), bxor(b, c), bxor(c, lshift(b, 9)), rol(d, 11)
  return result
end

local function seed(state, text)
  local bytes = host.ask("random_seed", text)
  for i = 1, 4 do
    local a, b, c, d = bytes:byte(4 * i - 3, 4 * i)
    state[i] = tobit(a + 0x100 * b + 0x10000 * c + 0x1000000 * d)
  end
end

local function number(name, position, value)
  local converted = type(value) == "number" and value or type(value) == "string" and tonumber(value)
  if not converted then
    local got = types.describe(value):gsub("^an? ", "")
    blame.raise_plain(("bad argument #%d to '%s' (number expected, got %s)"):format(position, name, got))
  end
  return converted
end

-- Gives `math.random` and `math.randomseed` for the script at `path`.
return function(path)
  local state = { 0, 0, 0, 0 }
  seed(state, path)

  local function random(...)
    local unit = (rshift(step(state), 5) * 2 ^ 26 + rshift(step(state), 6)) * 2 ^ -53
    local count, low, high = select("#", ...), ...
    if count == 0 then return unit end
    low = number("random", 1, low)
    if count == 1 then return floor(unit * low) + 1 end
    return floor(unit * (number("random", 2, high) - low + 1)) + low
  end

  local function randomseed(value)
    seed(state, ("%.17g"):format(number("randomseed", 1, value)))
  end

  return random, randomseed
end
