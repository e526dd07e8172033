-- Finds the states in a script's table, and words the error for a name that is none of them.
local python = require("venus.base.python")

local FUNCTIONS = { "enter", "update", "exit", "can_transition" }
local MOST_ANCESTORS, MOST_LISTED, LONGEST_QUOTE = 100, 12, 80

---@class State
---@field name string
---@field enter function?
---@field update function?
---@field exit function?
---@field can_transition function?
---@field labels table<string, string> each function as messages name it, such as "idle.update"

local states = { FUNCTIONS = FUNCTIONS }

-- A table and those it inherits from. An `__index` function is not called: it cannot list
-- its names, and on a table that is no state it might raise.
local function lineage(t)
  local tables = {}
  while type(t) == "table" and #tables < MOST_ANCESTORS do
    tables[#tables + 1] = t
    local meta = debug.getmetatable(t)
    t = meta and rawget(meta, "__index")
  end
  return tables
end

states.lineage = lineage

local function lookup(tables, key)
  for _, t in ipairs(tables) do
    if rawget(t, key) ~= nil then return rawget(t, key) end
  end
end

---@return State?
local function state_of(name, value)
  local tables, state = lineage(value), nil
  for _, key in ipairs(FUNCTIONS) do
    local fn = lookup(tables, key)
    if type(fn) == "function" then
      state = state or { name = name, labels = {} }
      state[key], state.labels[key] = fn, name .. "." .. key
    end
  end
  return state
end

-- Nil if the script has none.
---@return table<string, State>?
function states.capture(value)
  local tables, found = lineage(value), {}
  for _, t in ipairs(tables) do
    for name, field in next, t do
      -- `M.__index = M` is how a class is written, not a state.
      if type(name) == "string" and type(field) == "table" and name ~= "__index" then
        found[name] = found[name] or state_of(name, lookup(tables, name))
      end
    end
  end
  return next(found) and found or nil
end

local function quoted_with_advice(name, scripts)
  local known, seen = {}, {}
  for _, script in ipairs(scripts) do
    for each in pairs(script.states or {}) do
      if not seen[each] then known[#known + 1], seen[each] = each, true end
    end
  end
  table.sort(known)
  name = name:sub(1, LONGEST_QUOTE)
  local advice = python.ask("suggest", name, table.concat(known, " "))
  if not known[1] then
    advice = "; a state is a table in the script's table, with an enter, update, exit or can_transition function"
  elseif advice == "" and #known <= MOST_LISTED then
    advice = "; choose from " .. table.concat(known, ", ")
  end
  return ('"%s"%s'):format(name, advice)
end

-- Says that `owner`, which runs those scripts, has no state of that name.
---@param scripts Script[]
function states.unknown(name, owner, scripts)
  return owner .. " has no state " .. quoted_with_advice(name, scripts)
end

-- The same for the machines above an object. `machine` is the one that it goes by, if it has one.
---@param machine Machine?
function states.unknown_above(name, scripts, machine)
  local script = machine and machine.instance.group.script
  if script then return states.unknown(name, script.path, { script }) end
  if scripts[1] then return "no machine above it has the state " .. quoted_with_advice(name, scripts) end
  return ('there is no state machine above it to have the state "%s"'):format(name:sub(1, LONGEST_QUOTE))
end

return states
