-- Checks what a script says with `Script.Param`, and keeps it as plain data in `script.params`.
local blame = require("venus.base.blame")
local param_types = require("venus.scripts.param_types")
local options = require("venus.base.options")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

-- No script is charged for its declarations, so they are bounded.
local MOST_PARAMS, MOST_BYTES = 1000, 2 ^ 20
local RANGED = { number = true, Vector2 = true, Vector3 = true }
local check_options = options.checker(3, { "min", "max", "doc", "type", "choices" })

---@class Param
---@field name string
---@field type string one of `param_types.names`
---@field default any an object's is a path
---@field encoded string? the default, if each instance needs a copy of its own
---@field min number?
---@field max number?
---@field doc string?
---@field choices (string|number)[]?
---@field mod string its script's
---@field file string
---@field line integer

---@class Script
---@field params Param[]? in the order they were declared
---@field param_named table<string, Param>?

local declarations = {}

local function refuse(name, problem)
  blame.raise(param_types.show(name) .. ": " .. problem)
end

local function option(name, given, key, kind)
  local value = rawget(given, key)
  if type(value) ~= "nil" and (type(value) ~= kind or value ~= value) then
    refuse(name, ("%s must be a %s, got %s"):format(key, kind, param_types.show(value)))
  end
  return value
end

local function type_of(name, written, sample)
  if written then
    for _, known in ipairs(param_types.names) do
      if known:lower() == written:lower() then return known end
    end
    refuse(name, "there is no type " .. options.not_among(written, param_types.names))
  end
  if type(sample) == "nil" then refuse(name, 'with no default it needs a type, as in {type = "object"}') end
  local found = types.name_of(sample) or type(sample)
  if not param_types.kinds[found] then refuse(name, "the default cannot be " .. types.describe(sample)) end
  return found
end

---@param param Param
local function check_range(param)
  if (param.min or param.max) and not RANGED[param.type] then
    refuse(param.name, "min and max are for numbers and vectors, and its type is " .. param.type)
  elseif (param.min or -math.huge) > (param.max or math.huge) or param.min == math.huge or param.max == -math.huge then
    refuse(param.name, "no number lies between its min and its max")
  end
end

---@param param Param
local function check_choices(param)
  local choices, count = param.choices, 0
  if not choices then return end
  if param.type ~= "string" and param.type ~= "number" then
    refuse(param.name, "choices are for strings and numbers, and its type is " .. param.type)
  end
  for _ in next, choices do count = count + 1 end
  for i = 1, math.max(count, 1) do
    if type(choices[i]) ~= param.type then
      refuse(param.name, ("choices must be a list of one or more %ss"):format(param.type))
    end
  end
end

-- A copy of a handle is made from its slot, which may come to be another object's.
local function holds_handle(value)
  if type(value) ~= "table" then return type(value) == "cdata" and not param_types.kinds[types.name_of(value)] end
  for key, item in next, value do
    if holds_handle(key) or holds_handle(item) then return true end
  end
  return false
end

---@param param Param
local function check_default(param, file)
  if param.default == nil then return end
  if param.type == "object" and type(param.default) ~= "string" then
    refuse(param.name, "an object's default must be a path or nil, got " .. types.describe(param.default))
  end
  if holds_handle(param.default) then refuse(param.name, "a default cannot hold an object or a behavior") end
  -- `math.huge` is a fair way to say "no limit", though a scene cannot write it.
  local endless = param.type == "number" and (param.default == math.huge or param.default == -math.huge)
  local value, why = param.default, nil
  if not endless then value, why = param_types.convert(param, value, file) end
  if why then refuse(param.name, "the default " .. why) end
  local _, range = param_types.clamp(param, value)
  if range then refuse(param.name, "it goes " .. range .. ", and the default is outside that") end
  param.default = value
  if type(value) == "table" or type(value) == "cdata" then param.encoded = wire.encode(value) end
end

-- Gives the function that adds a declaration, for one run of the script's chunk.
---@param script Script
function declarations.begin(script)
  local bytes = 0
  script.params, script.param_named = nil, nil
  return function(name, default, given)
    given = check_options(given)
    local params, named = script.params or {}, script.param_named or {}
    if name == "" then blame.raise("the name cannot be empty") end
    if name == "object" or name == "behavior" then refuse(name, "the engine sets self." .. name) end
    if named[name] then refuse(name, "it is already declared on line " .. named[name].line) end
    local choices, sample = option(name, given, "choices", "table"), default
    if choices and type(default) == "nil" then sample = rawget(choices, 1) or "" end
    local place = blame.caller()
    -- Going through bytes proves that it is plain data, and leaves the script no way to change it.
    local encoded = wire.try_encode({
      name = name, type = type_of(name, option(name, given, "type", "string"), sample), default = default,
      min = option(name, given, "min", "number"), max = option(name, given, "max", "number"),
      doc = option(name, given, "doc", "string"), choices = choices, file = place.file, line = place.line,
      mod = script.mod,
    })
    if not encoded then refuse(name, "its default and choices must be plain data, with no function or cycle") end
    if #params == MOST_PARAMS or bytes + #encoded > MOST_BYTES then
      refuse(name, ("a script's declarations have a limit of %d params and 1 MB"):format(MOST_PARAMS))
    end
    local param = wire.decode(encoded)
    check_range(param)
    check_choices(param)
    check_default(param, script.path)
    params[#params + 1], named[name], bytes = param, param, bytes + #encoded
    script.params, script.param_named = params, named
  end
end

return declarations
