-- Rewrites the text of an error for a modder.
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local python = require("venus.base.python")
local types = require("venus.base.types")

local messages = {
  -- The names in a fresh sandbox, for suggestions.
  ---@type fun(): string[]
  globals = nil,
  -- The last key that a string did not have.
  missed_on_string = nil,
}

-- LuaJIT's own, not the guarded method: after a stack overflow there is room for little else.
local find = string.find

local LONGEST = 4096

local WITHHELD = {}
for name in ("io os debug package ffi jit python loadfile dofile getfenv setfenv collectgarbage gcinfo newproxy "
  .. "module"):gmatch("%S+") do
  WITHHELD[name] = true
end

local function class_name(name)
  return types.named[name] and "'" .. name .. "'"
end

-- `kind` is a Lua type, or "struct " and a class.
local function bad_field(kind)
  local class = types.named[kind:sub(#"struct " + 1)]
  local got = class and types.describe(class()) or kind == "nil" and kind or "a " .. kind
  return "a field of a vector, a quaternion or a color must be a number, got " .. got
end

-- Takes the engine's insides out of an error that a script is about to see: FFI terms, and trusted lines.
function messages.tidy(message)
  if type(message) ~= "string" or #message > LONGEST then return message end
  if find(message, "cannot convert '", 1, true) then
    -- From a store to a field, and from the bit library, which would take a struct for a 64-bit number.
    message = message:gsub("cannot convert '([%w ]+)' to 'double'$", bad_field)
      :gsub("%(cannot convert 'struct %w+' to 'u?int[%w_]*'%)$", "(number expected, got userdata)")
  end
  if find(message, "cdata", 1, true) or find(message, "'struct ", 1, true) then
    message = message:gsub("got cdata%)", "got userdata)"):gsub("a cdata value", "a userdata value")
      :gsub("%(cdata%)", "(userdata)"):gsub("'struct (%w+)_?'", class_name)
  end
  local _, after = find(message, "^%[venus%] [%w_.]+:%d+: ")
  return after and blame.prefix((select(3, blame.call_site()))) .. message:sub(after + 1) or message
end

local function suggest(word, known)
  return python.ask("suggest", word, table.concat(known, " "))
end

local function members_of(class)
  local names = { class.fields and (class.fields:gsub(",", "")) }
  for _, group in ipairs({ class.statics, class.methods, class.constants }) do
    for name in pairs(group) do names[#names + 1] = name end
  end
  return names
end

-- A name that the class does have was looked for in the wrong place: on a value, or on the class.
local function missing_member(class, name)
  if class.statics[name] or class.constants[name] then
    return ("; it belongs to the class, so write %s.%s"):format(class.name, name)
  elseif class.fields and class.fields:find("%f[%w]" .. name .. "%f[%W]") then
    return ("; it belongs to each %s, not to the class"):format(class.name)
  end
  return ("; %s has no %s"):format(class.name, name) .. suggest(name, members_of(class))
end

-- A clause that says what was probably meant by an error about a nil or a call to a class, or nothing.
function messages.advice(message)
  local ending = message:sub(-200)
  local called = classes.all[ending:match("attempt to call global '(%w+)' %(a table value%)$")]
  if called and called.statics.new then return ("; write %s.new(...)"):format(called.name) end
  local kind, name = ending:match(" (%a+) '([%w_]+)' %(a nil value%)$")
  if not kind then return "" end
  if (kind == "method" or kind == "field") and name == classes.missed_key then
    return missing_member(classes.missed_class, name)
  elseif kind == "method" and name == messages.missed_on_string then
    local known = {}
    for key in pairs(string) do known[#known + 1] = key ~= "dump" and key or nil end
    local near = suggest(name, known)
    return near ~= "" and near or ("; string.%s would be a method only in the file that sets it"):format(name)
  elseif kind == "global" and WITHHELD[name] then
    return ("; scripts have no %s"):format(name)
  elseif kind == "global" and name == "self" then
    return "; list self as the function's first parameter"
  elseif kind == "local" and name == "dt" then
    return "; callbacks are given no dt: call Time.DeltaTime()"
  end
  return kind == "global" and suggest(name, messages.globals()) or ""
end

return messages
