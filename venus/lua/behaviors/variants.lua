-- Makes a variant of a callback that LuaJIT can compile; `_vm/rewrite.py` says how. It shares the callback's upvalues.
-- Only a phase's loop ever holds one. A callback cannot wait, so no save, reload or script meets it.
local util = require("jit.util")
local alarm = require("venus.base.alarm").cells
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local prototypes_in = require("venus.base.prototypes")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local PINS = 64

local function is_within(proto, outer)
  for _, inner in ipairs(prototypes_in(outer)) do
    if inner == proto or is_within(proto, inner) then return true end
  end
  return false
end

-- The file as it is now, if that is what the function was made from.
local function source_of(fn, path)
  for _, script in ipairs(calls.scripts) do
    local code = script.path == path and script.code
    if code and not (code.method or code.guard) and is_within(util.funcinfo(fn).proto, code.chunk) then
      local readable, source = python.try("read_script", path)
      return readable and python.ask("digest", source) == code.digest and source or nil, code
    end
  end
end

local function upvalues_of(fn)
  local indices = {}
  for index = 1, debug.getinfo(fn, "u").nups do indices[debug.getupvalue(fn, index)] = index end
  return indices
end

-- Gives a function, and the names of the pins and of the lifted functions; and the names of its guards' upvalues.
local function load(text, info)
  local wrapper = loadstring(text, info.source, "t")
  if not wrapper then return nil end -- It has come to a limit on locals or upvalues.
  local _, chunk = wrapper(0, bit.band, alarm)
  return { chunk() }, upvalues_of(chunk)
end

---@param pin boolean whether to pin its locals too
---@return function?
return function(fn, pin)
  local info = debug.getinfo(fn, "S")
  local source, code = nil, nil
  if blame.script_file(info) and (pin or prototypes_in(fn)[1]) then source, code = source_of(fn, info.source:sub(2)) end
  if not source then return nil end
  local own, guards, names = upvalues_of(fn), {}, {}
  for name in pairs(upvalues_of(code.chunk)) do guards[name:sub(-1)], own[name] = upvalues_of(code.chunk)[name], nil end
  for name in pairs(own) do names[#names + 1] = name end
  local made = {}
  for i, text in ipairs(wire.decode(python.ask("rewrite", source, info.linedefined, info.lastlinedefined,
    table.concat(names, " "), pin, code.marked))) do
    local results, their_guards = load(text, info)
    if not results then return nil end
    made[i] = { fn = setfenv(results[1], getfenv(fn)), names = results, guards = their_guards }
  end
  local pins = setmetatable({}, { __mode = "v" })
  for i = 1, PINS do pins[i] = false end
  for _, each in ipairs(made) do
    local indices = upvalues_of(each.fn)
    for name, index in pairs(indices) do
      if own[name] then debug.upvaluejoin(each.fn, index, fn, own[name]) end
      if each.guards[name] and guards[name:sub(-1)] then
        debug.upvaluejoin(each.fn, index, code.chunk, guards[name:sub(-1)])
      end
    end
    for i = 2, #each.names do
      local index = indices[each.names[i]]
      if index then debug.setupvalue(each.fn, index, i == 2 and pins or made[i - 1].fn) end
    end
  end
  return made[1] and made[1].fn
end
