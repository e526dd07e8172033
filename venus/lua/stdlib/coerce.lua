-- Reads an argument as LuaJIT's builtins do. Each function gives nil for a value that they would refuse.
local ceil, floor, tonumber, type = math.ceil, math.floor, tonumber, type

local coerce = {}

---@return string?
function coerce.text(value)
  local kind = type(value)
  return kind == "string" and value or kind == "number" and value .. "" or nil
end

---@return number?
function coerce.number(value, default)
  local kind = type(value)
  if kind == "number" then return value end
  if kind == "nil" then return default end
  return kind == "string" and tonumber(value) or nil
end

-- What is out of range becomes the least integer, as on x86-64. Other processors differ, so a builtin is
-- given the result and not the original.
---@return integer?
function coerce.int32(value, default)
  if value == nil then return default end
  value = coerce.number(value)
  if not value then return nil end
  if value >= 0 and value < 2 ^ 31 then return (floor(value)) end
  return value < 0 and value > -2 ^ 31 and ceil(value) + 0 or -2 ^ 31
end

return coerce
