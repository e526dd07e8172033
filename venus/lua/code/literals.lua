-- The values that only a literal makes, such as `5LL`, `5ULL` and `2i`, each as a class and two numbers.
local ffi = require("ffi")

local HALF = 2 ^ 32
local CTYPES = { int64 = ffi.typeof(0LL), uint64 = ffi.typeof(0ULL), complex = ffi.typeof(0i) }

local literals = {}

---@return string?
function literals.class_of(value)
  for class, ctype in pairs(CTYPES) do
    if ffi.istype(ctype, value) then return class end
  end
end

-- An integer's high half comes first.
---@return number, number
function literals.split(value)
  if ffi.istype(CTYPES.complex, value) then return value.re, value.im end
  local bits = CTYPES.uint64(value)
  return tonumber(bits / HALF), tonumber(bits % HALF)
end

-- Nil if there is no such class.
function literals.join(class, first, second)
  if class == "complex" then return CTYPES.complex(first, second) end
  return CTYPES[class] and CTYPES[class](CTYPES.uint64(first) * HALF + second)
end

return literals
