-- Arguments as LuaJIT's string functions read them. Each gives nil for one that they refuse.
local tonumber, type = tonumber, type

local arguments = {}

---@return string?
function arguments.text(value)
  local kind = type(value)
  return kind == "string" and value or kind == "number" and value .. "" or nil
end

---@return number?
function arguments.number(value, default)
  local kind = type(value)
  if kind == "nil" then return default end
  return (kind == "number" or kind == "string") and tonumber(value) or nil
end

return arguments
