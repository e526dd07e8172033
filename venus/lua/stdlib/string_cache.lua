-- Bounded tables that work out a missing entry themselves, so that a hit is one lookup.
local clear, new = require("table.clear"), require("table.new")

local LONGEST_KEY = 1000

-- Only strings are computed. Any other key gives `otherwise`.
---@param compute fun(key: string): any
return function(capacity, compute, otherwise)
  local count = 0
  local function fill(cache, key)
    if type(key) ~= "string" then return otherwise end
    local value = compute(key)
    if #key <= LONGEST_KEY then
      if count == capacity - 1 then
        clear(cache)
        count = 0
      end
      cache[key], count = value, count + 1
    end
    return value
  end
  -- Made at its full size, since compiled code that reads it is specialised to the size.
  return setmetatable(new(0, capacity), { __index = fill })
end
