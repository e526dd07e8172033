-- A script's function, as its place in the file and its upvalues. Making it again takes its code from that file.
local util = require("jit.util")
local load_time_functions = require("venus.scripts.load_time_functions")
local code_names = require("venus.scripts.code_names")
local prototypes_in = require("venus.base.prototypes")

local funcinfo, getupvalue = util.funcinfo, debug.getupvalue
local WEAK_KEYS = { __mode = "k" }

-- Where a prototype is in its script: its number, counting outer ones first, and whether the chunk itself makes it.
---@class Origin
---@field index integer
---@field outermost boolean

local closures = {}

---@type table<any, Origin>
local origins = setmetatable({}, WEAK_KEYS)
local prototypes = setmetatable({}, WEAK_KEYS) -- By script, in order.

local function list_from(proto, list, parents)
  list[#list + 1] = proto
  for _, inner in ipairs(prototypes_in(proto)) do
    parents[inner] = proto
    list_from(inner, list, parents)
  end
  return list
end

---@param script Script
local function prototypes_of(script)
  if not prototypes[script] then
    local parents = {}
    local list = list_from(funcinfo(script.chunk).proto, {}, parents)
    for index, proto in ipairs(list) do origins[proto] = { index = index, outermost = parents[proto] == list[1] } end
    prototypes[script] = list
  end
  return prototypes[script]
end

-- Its number in the running version of its script, and whether it was made at file scope.
---@param script Script the one whose globals it has
---@return integer?, boolean?
function closures.locate(script, fn)
  prototypes_of(script)
  local origin = origins[funcinfo(fn).proto]
  if not origin then return nil end
  return origin.index, origin.outermost or load_time_functions.made[fn] or code_names.of(fn) ~= nil
end

-- The names of its upvalues, by their number, but for its guards'.
---@param script Script
function closures.upvalues(script, fn)
  local names = {}
  for index = 1, debug.getinfo(fn, "u").nups do
    local name = getupvalue(fn, index)
    names[index] = not script.guards[name] and name
  end
  return names
end

-- A new function of that number, with the script's real guards and all other upvalues nil.
---@param script Script
---@return function?
function closures.make(script, number)
  local proto = number ~= 1 and prototypes_of(script)[number]
  if not proto then return nil end
  local fn = setfenv(assert(loadstring(string.dump(proto))), script.env)
  for offset, copy in ipairs(list_from(funcinfo(fn).proto, {}, {})) do
    origins[copy] = origins[prototypes[script][number + offset - 1]]
  end
  for index = 1, debug.getinfo(fn, "u").nups do
    local guard = script.guards[getupvalue(fn, index)]
    if guard then debug.upvaluejoin(fn, index, script.chunk, guard) end
  end
  load_time_functions.made[fn] = true
  return fn
end

return closures
