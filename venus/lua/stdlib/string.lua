-- The string library, and the methods of strings, which no script can reach to change.
--
-- C code has no guard, so each function that can be slow first bounds its cost, and past a budget does the work in
-- Lua. Otherwise it tail-calls LuaJIT's own, which then finds the script as its caller and words its errors as ever.
-- That is safe only because they are vararg functions: LuaJIT starts no trace at one, so it never blacklists one.
local build = require("venus.stdlib.string_build")
local gsub = require("venus.stdlib.string_gsub")
local search = require("venus.stdlib.string_search")

local guarded = {
  find = search.find, match = search.match, gmatch = search.gmatch, gsub = gsub, rep = build.rep, format = build.format,
}

local library, methods = {}, {}

for name, fn in pairs(string) do
  if name ~= "dump" then library[name], methods[name] = guarded[name] or fn, guarded[name] or fn end
end

debug.setmetatable("", { __index = methods, __metatable = false })

return { library = library, methods = methods }
