-- Marks the functions that exist once a chunk has run, so that a save can tell them from those that a callback makes.
-- It goes where no landmark does: under any key, and into the modules that the chunk may have handed a function to.
local util = require("jit.util")
local prototypes_in = require("venus.base.prototypes")

local getfenv, getupvalue, next, type = getfenv, debug.getupvalue, next, type

-- These bounds keep large data from costing a script time to load. A table or a level that passes one is left out
-- whole, so that what is marked does not depend on the order of any table.
local MOST_ENTRIES, MOST_STEPS = 5000, 25000
local TRUSTED = _G

---@class Script
---@field factories boolean? whether it, or a module that its chunk leads to, has a function that makes functions
---@field partly_marked boolean? whether its file scope was past those bounds

local load_time_functions = {
  ---@type table<function, true>
  made = setmetatable({}, { __mode = "k" }),
}

-- Whether one of the chunk's functions makes functions. Those that a chunk makes itself need no mark.
local function has_factory(chunk)
  for _, inner in ipairs(prototypes_in(chunk)) do
    if util.funcinfo(inner).children then return true end
  end
  return false
end

local function size_of(t)
  local size = 0
  for _ in next, t do
    size = size + 1
    if size > MOST_ENTRIES then break end
  end
  return size
end

-- Calls `meet` with all that a table or a function holds. Gives the steps that it took, and whether it gave up.
local function open(value, meet)
  if type(value) == "function" then
    local count = debug.getinfo(value, "u").nups
    for index = 1, count do meet((select(2, getupvalue(value, index)))) end
    meet(getfenv(value))
    return count
  end
  local size = size_of(value)
  if size > MOST_ENTRIES then return size, true end
  for key, held in next, value do
    meet(key)
    meet(held)
  end
  meet(getmetatable(value))
  return size
end

-- Call it when the chunk has run.
---@param script Script
---@param modules Script[] those that it has required
function load_time_functions.note(script, modules)
  script.factories = has_factory(script.chunk)
  for _, module in ipairs(modules) do script.factories = script.factories or module.factories end
  if not script.factories then return end
  local found, seen, steps = {}, {}, 0
  local function meet(value)
    if (type(value) == "table" or type(value) == "function" and getfenv(value) ~= TRUSTED) and not seen[value] then
      found[#found + 1], seen[value] = value, true
    end
  end
  for _, each in ipairs({ script, unpack(modules) }) do
    if each.engine then seen[each.engine] = true end
    meet(each.env)
    meet(each.value)
  end
  while found[1] do
    local level = found
    found = {}
    for _, value in ipairs(level) do
      if type(value) == "function" then load_time_functions.made[value] = true end
    end
    for _, value in ipairs(level) do
      local taken, gave_up = open(value, meet)
      steps = steps + taken
      script.partly_marked = script.partly_marked or gave_up or steps > MOST_STEPS
      if steps > MOST_STEPS then return end
    end
  end
end

return load_time_functions
