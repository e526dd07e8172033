-- What LuaJIT has compiled for a function, where an error has to know.
local util = require("jit.util")
local prototypes_in = require("venus.base.prototypes")

local find = string.find -- LuaJIT's own, which never polls.

local traces = {}

-- How the trace that begins in a function or a prototype ends, if there is one.
local function ending(fn)
  local trace = util.traceinfo(bit.rshift(util.funcbc(fn, 0), 16))
  return trace and trace.linktype
end

-- Whether a chunk has functions that scripts call, or the checks of their arguments. `API_FILES` in Python agrees.
function traces.is_shared(chunk_name)
  return find(chunk_name, "^=%[venus%] api%.") or find(chunk_name, "api$") or chunk_name == "=[venus] base.expect"
end

-- Scripts share the API's compiled code. If a mistaken call is the one that LuaJIT compiles a function for, or gives up
-- on it for, every script that calls it afterwards is many times slower. This undoes that.
---@param info table from `debug.getinfo`, of a function on the way to a complaint
function traces.unspoil(info)
  if not traces.is_shared(info.source) then return end
  if (ending(info.func) or "return") ~= "return" then jit.flush(info.func) end
  jit.on(info.func)
end

---@param found Place[]
local function gather_recursive(fn, file, found)
  if ending(fn) == "up-recursion" then found[#found + 1] = { file = file, line = util.funcinfo(fn).linedefined } end
  for _, inner in ipairs(prototypes_in(fn)) do gather_recursive(inner, file, found) end
end

-- A stack that overflows in compiled code is gone before any handler runs. This gives the one function of a script
-- and its modules that has been compiled to call itself, unless there are several.
---@param script Script
---@param loaded Script[]
---@return Place[]?
function traces.find_recursion(script, loaded)
  local by_path, pending, found = {}, { script }, {}
  for _, each in ipairs(loaded) do by_path[each.path] = each end
  by_path[script.path] = nil
  for _, each in ipairs(pending) do
    if each.code then gather_recursive(each.code.chunk, each.path, found) end
    for path in pairs(each.requires) do pending[#pending + 1], by_path[path] = by_path[path], nil end
  end
  return #found == 1 and found or nil
end

return traces
