-- `load` and `loadstring`. They work only while a file loads, because a save holds no code: a restore runs the files
-- again, and finds each function in the same text that they then make.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local compile = require("venus.scripts.compile")
local config = require("venus.config")
local heap_owners = require("venus.limits.heap_owners")
local names = require("venus.base.names")
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local sandbox = require("venus.scripts.sandbox")
local scripts = require("venus.scripts.scripts")
local types = require("venus.base.types")

local MOST_TEXTS, MOST_BYTES = 10000, config.limits.script_size * 2 ^ 20
local TOO_LATE = "code can be made only while a file loads, since no save could hold it; do this at file scope"
local TOO_MUCH = ("a file may generate %d texts, and %g MB in all"):format(MOST_TEXTS, config.limits.script_size)

---@class Code
---@field generated table? the code that was made as it ran, in order and by name, and their `bytes` in all

---@param owner Code
---@return Code?, string?
local function code_for(owner, text, source)
  local digest, all = python.ask("digest", text), owner.generated or { bytes = 0 }
  local name = names.generated(owner.script, digest)
  if all[name] then return all[name] end
  if #all == MOST_TEXTS or all.bytes + #text > MOST_BYTES then blame.raise_plain("load: " .. TOO_MUCH) end
  local code, why = compile.text(text, source, owner)
  if not code then return nil, why end
  code.script, code.digest = name, digest
  owner.generated, all[name], all[#all + 1], all.bytes = all, code, code, all.bytes + #text
  return code
end

---@param caller Script
local function load(caller, text, env)
  local script, place = scripts.loading(), blame.caller()
  if not script then
    calls.warn("load: " .. TOO_LATE) -- A library may well try it under `pcall`, and go on with nothing.
    blame.raise_plain("load: " .. TOO_LATE)
  elseif type(text) ~= "string" then
    blame.raise_plain("load: argument 1 must be a string, got " .. types.describe(text))
  elseif type(env) ~= "table" and type(env) ~= "nil" then
    blame.raise_plain("load: argument 4 must be a table, got " .. types.describe(env))
  elseif #text > MOST_BYTES then
    blame.raise_plain("load: " .. TOO_MUCH)
  end
  calls.prepare(false)
  -- With this name, a message begins with the place of the call.
  local source = "@" .. blame.prefix(place) .. "generated code"
  if script.account > 0 then
    if origin.owners["@" .. place.file] ~= scripts.at(script.path) then source = source .. " of " .. script.name end
    origin.owners[source] = scripts.at(script.path)
  end
  local code, why = code_for(script.code, text, source)
  calls.checkpoint()
  if not code then return nil, why end
  if env then heap_owners.other_globals[env] = script end
  return (setfenv((script.trial and script.trial.copy(code) or code.chunk)(), env or caller.env))
end

for _, name in ipairs({ "load", "loadstring" }) do
  sandbox.bound[name] = function(caller)
    return function(text, _, _, env, ...)
      local fn, why = load(caller, text, env)
      if fn then return fn end
      return nil, why
    end
  end
end
