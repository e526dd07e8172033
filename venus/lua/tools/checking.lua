-- What `_tools/check/` asks for: the API as scripts see it, and what each chunk really makes.
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local compile = require("venus.scripts.compile")
local expect = require("venus.base.expect")
local installer = require("venus.behaviors.installer")
local memory = require("venus.limits.memory")
local GAME = require("venus.base.names").GAME
local sandbox = require("venus.scripts.sandbox")
local scripts = require("venus.scripts.scripts")
local states = require("venus.features.machines.states")

local NONE, MOST_FIELDS, LONGEST_NAME = {}, 2000, 100

local questions = {}

-- The name of the script that `require` would load or miss; nil if it takes no file.
function questions.module_file(module, mod)
  if scripts.builtin(module, sandbox.libraries) then return nil end
  local files = scripts.files_of(module, mod)
  for _, file in ipairs(files) do
    if scripts.find(file) then return file end
  end
  return files[1]
end

-- The scripts that failed after an attach was withheld, which may be the whole cause.
local excused = {}

local function is_name(key)
  return type(key) == "string" and #key <= LONGEST_NAME
end

local function keys(...)
  local list = {}
  for _, t in ipairs({ ... }) do
    for key in next, t do list[#list + 1] = is_name(key) and key or nil end
  end
  return list
end

-- From here on, no behavior is attached. So none starts, and there is none to start a timer, a task or a job.
function questions.begin_check()
  installer.withheld = 0
  local env, members, values = sandbox.new({ mod = GAME, account = 0, path = "", name = "" }), {}, {}
  for name, value in pairs(env) do
    local class = classes.all[name] or NONE
    if type(value) == "table" and value ~= env then
      members[name] = keys(value, class.constants or NONE, class.methods or NONE)
    end
  end
  for _, class in pairs(expect.classes) do -- These include the classes that are no global.
    if class.ctype then
      values[class.name] = { methods = keys(class.methods), constants = keys(class.constants), fields = class.fields }
    end
  end
  return {
    globals = keys(env), luajit = keys(_G), members = members, values = values,
    libraries = keys(sandbox.libraries), state_functions = states.FUNCTIONS,
  }
end

function questions.check_syntax(path)
  local failure = compile.check(scripts.new(path))
  scripts.report(failure)
  return not failure
end

-- Gives whether it ran into a limit.
---@param module string? the name that its chunk is given
function questions.run_chunk(path, module)
  local script, withheld = scripts.at(path), installer.withheld
  if script.loaded or script.failure then return false end
  script.module = script.module or module
  scripts.run(script)
  if script.halted and not script.freed then memory.free(script, calls.scripts) end
  if installer.withheld > withheld and not script.halted then
    for _, each in ipairs(calls.scripts) do
      if each.rank >= script.rank then excused[each] = true end
    end
  end
  return script.halted ~= false
end

-- Logs why a script whose chunk has run cannot be attached, unless that is the chunk's own failure.
local function admit(script)
  if script.loaded and not (script.freed or script.callbacks or script.rejection) then
    scripts.report(scripts.admit(script))
  end
  return script.callbacks and not script.freed and script or nil
end

---@param placed boolean whether the object has its scene around it, so that paths can be followed
function questions.try_attach(path, slot, placed, fields)
  local attachment = installer.attachment_from(fields)
  attachment.quiet = not placed or nil
  installer.try_attach(path and admit(scripts.at(path)), slot, attachment)
end

-- Nil unless the script has loaded.
function questions.states(path)
  local script = admit(scripts.at(path))
  return script and keys(script.states or NONE)
end

function questions.params(path)
  return scripts.at(path).params or NONE
end

function questions.asset_params(path)
  local found = {}
  for _, param in ipairs(scripts.at(path).params or NONE) do
    if param.type == "asset" then found[#found + 1] = param end
  end
  return found
end

local function describe(value)
  local field = { kind = value == false and "false" or type(value) }
  if type(value) == "function" then
    local info = debug.getinfo(value, "S")
    field.file, field.line, field.last = info.source:sub(2), info.linedefined, info.lastlinedefined
  end
  return field
end

-- With those that it inherits. No script's code runs.
local function fields_of(t, nested)
  local fields, count = {}, 0
  for _, each in ipairs(states.lineage(t)) do
    for key, value in next, each do
      if is_name(key) and not fields[key] and count < MOST_FIELDS and (nested or type(value) == "function") then
        fields[key], count = describe(value), count + 1
        if type(value) == "table" and key ~= "__index" then fields[key].fields = fields_of(value, false) end
      end
    end
  end
  return fields
end

-- What the script has in its globals beyond the engine's, as "name" or "Class.member".
local function additions(script)
  local added = {}
  for name, value in next, script.env or NONE do
    if is_name(name) and #added < MOST_FIELDS then
      if rawget(script.engine, name) == nil then
        added[#added + 1] = name
      elseif sandbox.libraries[name] and type(value) == "table" then
        for key in next, value do
          if is_name(key) and sandbox.libraries[name][key] == nil then added[#added + 1] = name .. "." .. key end
        end
      end
    end
  end
  return added
end

-- Logs the chunk's failure, and gives what it made.
---@param attached boolean whether it has to be fit for that
function questions.examine(path, attached)
  local script = scripts.at(path)
  local failure = script.failure
  local compiles = not (failure and failure.label == "Load error")
  if not (compiles and excused[script]) then scripts.report(failure) end
  if attached then admit(script) end
  local fields = fields_of(script.value, true)
  for name, fn in pairs(script.callbacks or NONE) do fields[name] = describe(fn) end
  return {
    compiles = compiles, returned = script.loaded and not script.freed and type(script.value) or "unknown",
    fields = fields, added = additions(script), requires = keys(script.requires),
    params = keys(script.param_named or NONE),
  }
end

return questions
