-- Builds each script's own globals.
local classes = require("venus.base.classes")
local messages = require("venus.base.messages")
local GAME = require("venus.base.names").GAME
local origin = require("venus.base.origin")
local new_random = require("venus.stdlib.random")

local base = require("venus.stdlib.base")

local sandbox = {
  libraries = {
    bit = bit,
    coroutine = require("venus.stdlib.coroutine"),
    math = require("venus.stdlib.math"),
    string = require("venus.stdlib.string").library,
    table = require("venus.stdlib.table"),
    utf8 = require("venus.stdlib.utf8"),
  },
  -- Globals that have to know whose they are, since a tail call leaves no trace of the caller.
  ---@type table<string, fun(script: Script): any>
  bound = {},
  -- The host's functions that belong to no class.
  functions = {},
  -- How many functions and components the host has added.
  additions = 0,
  -- Those of which each of a mod's scripts gets a copy of its own, so that they can tell whose it is.
  ---@type table<function, true>
  personal = {},
}

local function copy(source)
  local result = {}
  for key, value in pairs(source) do result[key] = value end
  return result
end

function sandbox.names()
  local names = { "_G", "_ENV" }
  for _, group in ipairs({ base, sandbox.libraries, sandbox.bound, sandbox.functions, classes.all }) do
    for name in pairs(group) do names[#names + 1] = name end
  end
  return names
end

messages.globals = sandbox.names

-- For a class whose functions have to know whose sandbox they are in.
---@param statics_of fun(script: Script): table<string, function>
function sandbox.publish_bound(name, statics_of)
  local class = { name = name, statics = statics_of({}) } -- These serve only for the names in a "did you mean".
  classes.publish(class)
  sandbox.bound[name] = function(script)
    local statics = statics_of(script)
    classes.register_all(class, "static", statics)
    return setmetatable(statics, class.metatable)
  end
end

local function personalize(script, functions, prefix, bound)
  for key, fn in pairs(functions) do
    if sandbox.personal[fn] then
      local agent = origin.agent(script, fn)
      functions[key], bound[prefix .. key], classes.effects[agent] = agent, agent, classes.effects[fn]
    end
  end
end

-- Every table in it is the script's own, so it may change any of them.
---@param script Script
function sandbox.new(script)
  local engine = copy(base)
  for name, library in pairs(sandbox.libraries) do engine[name] = copy(library) end
  for name, class in pairs(classes.all) do engine[name] = classes.copy(class, script.mod) end
  for name, fn in pairs(sandbox.functions) do engine[name] = fn end
  local bound = {}
  for name, bind in pairs(sandbox.bound) do
    engine[name] = bind(script)
    for key, fn in pairs(type(engine[name]) == "table" and engine[name] or {}) do bound[name .. "." .. key] = fn end
  end
  if script.account > 0 and next(sandbox.personal) then
    personalize(script, engine, "", bound)
    for name in pairs(classes.all) do personalize(script, engine[name], name .. ".", bound) end
  end
  -- A mod's path depends on where it was installed.
  local math = engine.math
  math.random, math.randomseed, script.random = new_random(script.mod == GAME and script.path or script.name)
  bound.require, bound["math.random"], bound["math.randomseed"] = engine.require, math.random, math.randomseed
  bound.load, bound.loadstring = engine.load, engine.loadstring
  script.bound = bound

  -- The globals start as a copy, so a read takes one lookup, and one that is set to nil falls through.
  local env = copy(engine)
  engine._G, engine._ENV, env._G, env._ENV = env, env, env, env
  return setmetatable(env, { __index = engine }), engine
end

return sandbox
