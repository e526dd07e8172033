-- Finds and compiles the scripts that a save names. None of their code runs.
local compile = require("venus.scripts.compile")
local need = require("venus.saving.reader").need
local records = require("venus.saving.records")
local scripts = require("venus.scripts.scripts")

local STAMP = { "string", "string", "string|boolean", "number", "number" }

-- Gives whether it can be used.
---@param script Script
local function open(script, is_left_out, is_repeat)
  local fault
  scripts.enrol(script)
  script.code, fault = compile.guarded(script)
  if fault then
    script.failure = { label = "Load error", fault = fault }
    if not is_repeat then scripts.report(script.failure) end
  elseif is_left_out then
    script.failure = { fault = { message = "it could not be restored", frames = { { file = script.path, line = 1 } } } }
  end
  script.loaded = not script.failure or nil
  return script.loaded
end

-- Gives them in the order they first loaded, and by name.
---@param left_out table<string, true> those that an earlier attempt has found to fail
---@return Saved[], table<string, Saved>
return function(stamps, left_out)
  local all, by_name = {}, {}
  for i = 1, #stamps, #STAMP do
    for n, shape in ipairs(STAMP) do records.check(stamps[i + n - 1], shape, "a script's stamp") end
    local name, digest, module, record, scope = unpack(stamps, i, i + #STAMP - 1)
    local saved = { name = name, digest = digest, module = module ~= true and module, ids = { record, scope } }
    saved.rank = i - #stamps - 1
    need(not by_name[name], "a script is there twice")
    all[#all + 1], by_name[name] = saved, saved
    local script = scripts.find(name)
    if script and not script.rank then -- Else two names now lead to one file.
      script.module, script.rank = saved.module or nil, saved.rank
      saved.script = open(script, left_out[name], next(left_out) ~= nil) and script or nil
      saved.edited = saved.script and script.code.digest ~= digest
    end
  end
  return all, by_name
end
