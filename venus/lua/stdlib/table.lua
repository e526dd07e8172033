-- LuaJIT's table library, with what scripts written for Lua 5.3 expect.
local library = { unpack = unpack }

for name, fn in pairs(table) do library[name] = fn end

function library.pack(...)
  return { n = select("#", ...), ... }
end

return library
