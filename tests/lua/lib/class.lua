-- Classes with single inheritance, mixins and inherited metamethods.
local function is_a(object, class)
  local own = getmetatable(object)
  while own and not rawequal(own, class) do own = rawget(own, "super") end
  return own ~= nil
end

local function construct(class, ...)
  if rawget(class, "abstract") then error(class.name .. " is abstract", 2) end
  local object = setmetatable({}, class)
  if object.init then object:init(...) end
  return object
end

local function describe(class)
  return "class " .. class.name
end

return function(name, super, ...)
  local class = { name = name, super = super, is_a = is_a }
  for key, value in pairs(super or {}) do
    if key:sub(1, 2) == "__" then class[key] = value end
  end
  for i = 1, select("#", ...) do
    for key, value in next, (select(i, ...)) do class[key] = value end
  end
  class.__index = class
  return setmetatable(class, { __index = super, __call = construct, __tostring = describe })
end
