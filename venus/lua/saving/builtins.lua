-- Names for the engine's own values that a script can hold, such as `math.sin`, `Vector3` or its own `require`.
local funcinfo = require("jit.util").funcinfo
local base = require("venus.stdlib.base")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local objects = require("venus.base.objects")
local sandbox = require("venus.scripts.sandbox")
local services = require("venus.behaviors.services")
local types = require("venus.base.types")

local ITERATOR = funcinfo((base.pairs({}))).proto
local C_MATCHER, LUA_MATCHER = funcinfo(string.gmatch("", "")).ffid, funcinfo(sandbox.libraries.string.gmatch).source

local builtins = {}

-- The name of a script's globals, and of the table that they fall back on.
builtins.GLOBALS, builtins.FALLBACK = "_G", "(engine)"

-- Those that all sandboxes share, by name. A function that differs by mod has the mod's id and "@" before it.
function builtins.shared()
  local all = {
    ["(no object)"] = objects.null[types.GameObject], ["(no UI object)"] = objects.null[types.UIObject],
    ["(no service)"] = services.STALE, ["(ipairs)"] = ipairs({}), ["(utf8.codes)"] = sandbox.libraries.utf8.codes(""),
  }
  for fn, member in pairs(blame.members) do
    local class = member.class.name
    if class and member.method then all[class .. ":" .. member.key] = fn end
  end
  for _, group in ipairs({ base, sandbox.functions }) do
    for name, value in pairs(group) do all[name] = value end
  end
  for name, library in pairs(sandbox.libraries) do
    for key, value in pairs(library) do all[name .. "." .. key] = value end
  end
  for name, class in pairs(classes.all) do
    for key, fn in pairs(sandbox.bound[name] and {} or class.statics) do all[name .. "." .. key] = fn end
    for mod, statics in pairs(class.by_mod or {}) do
      for key, fn in pairs(statics) do all[mod .. "@" .. name .. "." .. key] = fn end
    end
  end
  return all
end

-- In deterministic mode, each call of `pairs` makes a function of its own, for which `next` can stand.
function builtins.usual(value)
  return ITERATOR and type(value) == "function" and funcinfo(value).proto == ITERATOR and base.next or value
end

-- Whether a function that has no name is an iterator of `gmatch`.
function builtins.is_matcher(fn)
  local info = funcinfo(fn)
  return info.ffid == C_MATCHER or info.source == LUA_MATCHER
end

-- A script's own copy of a library or a class, or its globals.
---@param script Script
function builtins.table_of(script, name)
  local found = name == builtins.FALLBACK and script.engine or name == builtins.GLOBALS and script.env
    or rawget(script.engine, name)
  return type(found) == "table" and found or nil
end

-- Whether an entry of one of those tables is as the sandbox made it.
---@param script Script
function builtins.is_untouched(shared, script, name, key, value)
  if name == builtins.FALLBACK then return true end
  if type(key) ~= "string" then return false end
  if name == builtins.GLOBALS then return rawequal(value, rawget(script.engine, key)) end
  local member = name .. "." .. key
  return rawequal(value, script.bound[member] or shared[script.mod .. "@" .. member] or shared[member])
end

-- Whether a script has changed its copy of a library or a class.
function builtins.is_altered(shared, script, name, t)
  if type(name) ~= "string" or rawequal(t, script.env) then return false end
  for key, value in next, t do
    if not builtins.is_untouched(shared, script, name, key, value) then return true end
  end
  return type(getmetatable(t)) == "table"
end

return builtins
