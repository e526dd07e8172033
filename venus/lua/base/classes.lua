-- Turns the declarations of the API into metatypes, and into the class tables that each sandbox gets a copy of.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local expect = require("venus.base.expect")
local GAME = require("venus.base.names").GAME
local roles = require("venus.base.roles")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")

---@class Class
---@field name string
---@field statics table<string, function>? called on the class, with a dot
---@field statics_for (fun(mod: string): table<string, function>)? more statics, to which a bare name means that mod
---@field by_mod table<string, table<string, function>> what that has given
---@field methods table<string, function>? called on a value, with a colon
---@field constants table<string, function>? each makes a fresh copy
---@field operators table<string, function>?
---@field ctype ffi.ctype*?
---@field fields string? the fields that a value has
---@field example string? an expression that gives a value, for messages
---@field hidden true? it has no functions of its own, so it is no global
---@field metatable table
---@field index table? where a value's methods are found

local classes = {
  ---@type table<string, Class>
  all = {},
  effects = roles.declared,
  -- The last lookup that found nothing, from which an error about a nil gets its "did you mean".
  missed_class = nil,
  missed_key = nil,
}

local VERBS = {
  __add = "add", __sub = "subtract", __mul = "multiply", __div = "divide", __mod = "take the remainder of",
  __pow = "take the power of", __lt = "order", __le = "order",
}
local MISUSES = {
  __unm = "negate", __len = "take the length of", __call = "call", __pairs = "iterate over", __ipairs = "iterate over",
}

local function concat(a, b)
  for _, part in ipairs({ a or false, b or false }) do
    local kind = type(part)
    if kind ~= "string" and kind ~= "number" and kind ~= "cdata" then expect.operands("concatenate", a, b) end
  end
  return tostring(a) .. tostring(b)
end

local function miss(class, key)
  classes.missed_class, classes.missed_key = class, key
end

-- Every operation gets a metamethod, since the FFI's own errors speak of C structs.
local function bind(class)
  local meta = { __concat = concat }
  for event, verb in pairs(VERBS) do
    meta[event] = function(a, b) expect.operands(verb, a, b) end
  end
  for event, verb in pairs(MISUSES) do
    meta[event] = function(value) blame.raise_plain(("cannot %s %s"):format(verb, types.describe(value))) end
  end
  function meta.__newindex(value, key)
    local advice = class.fields and "its fields are " .. class.fields or "use its methods, and keep your data on self"
    for name in pairs(type(key) == "string" and #key < 100 and class.methods or {}) do
      if name:lower() == "set" .. key:lower():gsub("_", "") then advice = ("call :%s(...)"):format(name) end
    end
    key = type(key) == "string" and '"' .. key .. '"' or types.describe(key)
    blame.raise_plain(("cannot set %s on %s; %s"):format(key, types.describe(value), advice))
  end
  meta.__index = setmetatable({}, { __index = function(_, key) miss(class, key) return nil end })
  for key, method in pairs(class.methods) do meta.__index[key] = method end
  for event, operator in pairs(class.operators or {}) do meta[event] = operator end
  class.index = meta.__index
  ffi.metatype(class.ctype, meta)
end

---@param class Class
---@param role "static"|"method"
function classes.register(class, role, key, fn)
  local member = blame.members[fn] or { key = key, class = class, arity = debug.getinfo(fn, "u").nparams }
  member[role] = true
  member.name = member.static and class.name .. "." .. key or key
  blame.members[fn] = member
  return member
end

-- Registers each function, and puts a guard in the place of any whose change a transaction could not undo.
---@param class Class
---@param role "static"|"method"
function classes.register_all(class, role, functions)
  for key, fn in pairs(functions) do
    local member, effect = classes.register(class, role, key, fn), roles.of(fn)
    if roles.CHANGING[effect] and not transaction.aware[fn] and not types.FIELDS[class.name] then
      local guard = transaction.guards[fn] or transaction.guard(fn)
      functions[key], blame.members[guard], roles.declared[guard] = guard, member, effect
    end
  end
end

-- Each mod has its own, since a tail call leaves no trace of the caller.
---@param class Class
local function statics_for(class, mod)
  if not class.by_mod[mod] then
    local statics = class.statics_for(mod)
    classes.register_all(class, "static", statics)
    class.by_mod[mod] = statics
  end
  return class.by_mod[mod]
end

---@param class Class
function classes.publish(class)
  class.statics, class.methods, class.constants = class.statics or {}, class.methods or {}, class.constants or {}
  classes.register_all(class, "static", class.statics)
  classes.register_all(class, "method", class.methods)
  if class.statics_for then
    class.by_mod = {}
    for key, fn in pairs(statics_for(class, GAME)) do class.statics[key] = fn end
  end
  if class.ctype then bind(class) end

  local constants, methods = class.constants, class.methods
  class.metatable = {
    __metatable = false,
    __index = function(_, key)
      local make = constants[key]
      if make then
        local value = make()
        return value
      end
      -- Methods are found here too, so that calling one on the class gets its own message.
      local method = methods[key]
      if not method then miss(class, key) end
      return method
    end,
  }
  expect.classes[class.metatable] = class
  classes.all[class.name] = not class.hidden and class or nil
end

local declared = {}

-- For one that features may add members to, which has to wait until they have all loaded.
---@param class Class
function classes.declare(class)
  declared[#declared + 1] = class
  return class
end

function classes.publish_declared()
  for _, class in ipairs(declared) do classes.publish(class) end
  declared = nil
end

-- For a class of values. Its functions are its methods too, but for those that make one from something else.
---@param class Class
---@param ... function those constructors
function classes.publish_value(class, ...)
  local is_constructor = {}
  for _, fn in ipairs({ ... }) do is_constructor[fn] = true end
  class.methods = {}
  for key, fn in pairs(class.statics) do class.methods[key] = not is_constructor[fn] and fn or nil end
  classes.publish(class)
end

-- A sandbox's own table for a class.
function classes.copy(class, mod)
  local copy = {}
  for key, fn in pairs(class.statics) do copy[key] = fn end
  if class.statics_for then
    for key, fn in pairs(statics_for(class, mod)) do copy[key] = fn end
  end
  return setmetatable(copy, class.metatable)
end

return classes
