-- The string library, and the methods of strings, which no script can reach to change.
local library, methods = {}, {}

for name, fn in pairs(string) do
  if name ~= "dump" then library[name], methods[name] = fn, fn end
end

debug.setmetatable("", { __index = methods, __metatable = false })

return { library = library, methods = methods }
