-- Names for the engine's own values that a script can hold, such as `math.sin`, `Vector3` or its own `require`.
local base = require("venus.stdlib.base")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local objects = require("venus.base.objects")
local sandbox = require("venus.scripts.sandbox")
local savable = require("venus.base.savable")
local services = require("venus.behaviors.services")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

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
    if class and member.method then all[class .. ":" .. member.key] = transaction.guards[fn] or fn end
  end
  for _, group in ipairs({ base, sandbox.functions, savable.named }) do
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

-- Calls `visit(value, name)` for each function and table that was made for one script's sandbox.
---@param script Script
function builtins.each_own(script, visit)
  for name, fn in pairs(script.bound) do visit(fn, name) end
  for name, t in next, script.engine do
    if type(t) == "table" and type(name) == "string" and t ~= script.env then visit(t, name) end
  end
  visit(script.env, builtins.GLOBALS)
  visit(script.engine, builtins.FALLBACK)
end

-- A script's own copy of a library or a class, or its globals.
---@param script Script
function builtins.table_of(script, name)
  local found = name == builtins.FALLBACK and script.engine or name == builtins.GLOBALS and script.env
    or rawget(script.engine, name)
  return type(found) == "table" and found or nil
end

-- What the sandbox put under a key of one of those tables.
---@param script Script
function builtins.original(shared, script, name, key)
  if type(key) ~= "string" then return nil end
  if name == builtins.GLOBALS then return rawget(script.engine, key) end
  local member = name .. "." .. key
  return script.bound[member] or shared[script.mod .. "@" .. member] or shared[member]
end

---@param script Script
function builtins.is_untouched(shared, script, name, key, value)
  return name == builtins.FALLBACK or rawequal(value, builtins.original(shared, script, name, key))
end

-- Whether a script has changed its copy of a library or a class.
function builtins.is_altered(shared, script, name, t)
  if type(name) ~= "string" or rawequal(t, script.env) then return false end
  for key, value in next, t do
    if not builtins.is_untouched(shared, script, name, key, value) then return true end
  end
  return builtins.metatable_of(t) ~= nil
end

-- A class's is the engine's own, and is never saved.
function builtins.metatable_of(t)
  return getmetatable(t) == debug.getmetatable(t) and debug.getmetatable(t) or nil
end

return builtins
