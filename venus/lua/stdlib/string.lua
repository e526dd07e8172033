-- The string library, and the methods of strings, which no script can change for another.
--
-- C code has no guard, so each function that can be slow first bounds its cost, and past a budget does the work in
-- Lua. Otherwise it tail-calls LuaJIT's own, which then finds the script as its caller and words its errors as ever.
-- That is safe only because they are vararg functions: LuaJIT starts no trace at one, so it never blacklists one.
local blame = require("venus.base.blame")
local build = require("venus.stdlib.string_build")
local gsub = require("venus.stdlib.string_gsub")
local messages = require("venus.base.messages")
local search = require("venus.stdlib.string_search")

local guarded = {
  find = search.find, match = search.match, gmatch = search.gmatch, gsub = gsub, rep = build.rep, format = build.format,
}

local library, methods = {}, {}

for name, fn in pairs(string) do
  if name ~= "dump" then library[name], methods[name] = guarded[name] or fn, guarded[name] or fn end
end

-- What a file adds to its own `string` is a method in that file.
setmetatable(methods, {
  __index = function(_, key)
    local caller = debug.getinfo(2, "Sf")
    local own = caller and blame.script_file(caller) and rawget(getfenv(caller.func), "string")
    messages.missed_on_string = type(key) == "string" and #key < 100 and key
    if type(own) == "table" then return (rawget(own, key)) end
  end,
})

debug.setmetatable("", { __index = methods, __metatable = false })

return { library = library, methods = methods }
