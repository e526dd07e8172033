-- What `World.eval` and `World.console` ask.
local classes = require("venus.base.classes")
local completion = require("venus.tools.completion")
local format = require("venus.features.debug.format")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local GAME = require("venus.base.names").GAME
local objects = require("venus.base.objects")
local sandbox = require("venus.scripts.sandbox")
local typed = require("venus.tools.typed")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local SHOWN_BYTES, SELF_BYTES, SELF_DEPTH, NONE = 2 ^ 16, 2 ^ 13, 4, {}

local console = {}

local known_additions = 0

-- The host may expose functions and register components after a first call.
local function script_with_additions()
  local script = typed.script()
  if known_additions == sandbox.additions then return script end
  local function offer(name, value)
    if rawequal(rawget(script.env, name), script.engine[name]) then rawset(script.env, name, value) end
    script.engine[name] = value
  end
  for name, class in pairs(classes.all) do
    if not sandbox.bound[name] then offer(name, classes.copy(class, GAME)) end
  end
  for name, fn in pairs(sandbox.functions) do offer(name, fn) end
  known_additions = sandbox.additions
  return script
end

local function pack(...)
  return { n = select("#", ...), ... }
end

local function run(text, body)
  local fn, why = typed.compile(text, script_with_additions().env)
  if not fn then return { failure = why } end
  local ok, result = typed.call(fn, body)
  return ok and result or { failure = result }
end

-- Many calls give a handle that Python has no class for, such as a timer's. That is no failure, so it comes as text.
local function as_values(fn)
  local results, values = pack(fn()), {}
  for i = 1, results.n do
    local value = results[i]
    local bytes, why = wire.try_encode(value)
    if not bytes and not types.is_handle(value) then return { failure = "the code ran, but " .. why } end
    if not bytes then value = format.text(value) end
    values[i] = { value }
  end
  return { values = values }
end

local function as_text(fn)
  local results = pack(fn())
  for i = 1, results.n do results[i] = format.text(results[i], nil, SHOWN_BYTES / results.n) end
  return { text = table.concat(results, ", ") }
end

function console.evaluate(text)
  return run(text, as_values)
end

function console.show(text)
  return run(text, as_text)
end

function console.complete(text)
  return { completion.names(text, { script_with_additions().env }) }
end

local SELECTION = { selected = true, self = true }

function console.select(slot)
  local env, first = typed.script().env, (instances.on[slot] or NONE)[1]
  rawset(env, "selected", objects.handle(slot))
  rawset(env, "self", first and first.self)
end

local function status_of(instance)
  return instance.group.script.halted and "halted" or instance.parked and "parked"
    or not instance.enabled and "disabled" or nil
end

function console.behaviors(slot, with_fields)
  local list = {}
  for _, instance in ipairs(instances.on[slot] or NONE) do
    local machine, fields, room = instance.machine, {}, SELF_BYTES
    for key, value in key_order.entries(with_fields and instance.self or NONE) do
      if room > 0 and key ~= "object" and key ~= "behavior" then
        local label = format.is_name(key) and key or "[" .. format.text(key, 0, 0) .. "]"
        fields[#fields + 1] = label .. " = " .. format.text(value, SELF_DEPTH, SELF_BYTES / 4)
        room = room - #fields[#fields]
        if room <= 0 then fields[#fields + 1] = "..." end
      end
    end
    list[#list + 1] = {
      script = instance.group.script.name, status = status_of(instance), fields = fields,
      state = machine and machine.state and machine.state.name or nil,
    }
  end
  return list
end

-- For a restore: the globals that are nothing but their value, and the names of the rest, which are the old game's.
function console.take_globals()
  local script, kept, lost = typed.script(), {}, {}
  for name, value in key_order.entries(script.env) do
    if format.is_name(name) and not rawequal(value, script.engine[name]) then
      local is_plain = (key_order.SCALARS[type(value)] or types.FIELDS[types.name_of(value)]) and wire.try_encode(value)
      if is_plain then kept[#kept + 1] = { name, value } elseif not SELECTION[name] then lost[#lost + 1] = name end
    end
  end
  return { kept, lost }
end

function console.put_globals(kept)
  for _, pair in ipairs(kept) do rawset(typed.script().env, pair[1], pair[2]) end
end

return console
