-- Writes any value as Lua-like text, with sorted keys and no addresses.
local function before(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" or type(a) == "string" then return a < b end
  return tostring(a) < tostring(b)
end

local function inspect(value, seen)
  local kind = type(value)
  if kind == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if kind == "function" or kind == "thread" then return "<" .. kind .. ">" end
  if kind ~= "table" then return tostring(value) end
  if seen[value] then return "<cycle>" end
  seen[value] = true
  local keys, parts = {}, {}
  for key in pairs(value) do table.insert(keys, key) end
  table.sort(keys, before)
  for i, key in ipairs(keys) do
    parts[i] = (key == i and "" or "[" .. inspect(key, seen) .. "]=") .. inspect(rawget(value, key), seen)
  end
  seen[value] = nil
  return "{" .. table.concat(parts, ",") .. "}"
end

return function(...)
  local parts = { ... }
  for i = 1, select("#", ...) do parts[i] = inspect(parts[i], {}) end
  return (table.concat(parts, " "))
end
