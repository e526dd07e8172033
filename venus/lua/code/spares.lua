-- Which of a waiting function's locals can be trusted, though it never reads them again. An edit may come to.
-- Compiled code does not write such a slot back, which then holds whatever was there before, even the engine's own.
local util = require("jit.util")
local blame = require("venus.base.blame")
local bytecode = require("venus.code.bytecode")
local closures = require("venus.code.closures")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")

local MOST_TRACES, MOST_CHECKED = 30000, 200

local spares = {}

-- Once a trace has had a prototype's code. It stays so when the trace is flushed.
local compiled = setmetatable({}, { __mode = "k" })
local surveyed = false

local function survey()
  for trace = 1, MOST_TRACES do
    local info = util.traceinfo(trace)
    for index = 1, info and info.nk or 0 do
      local constant = util.tracek(trace, -index)
      if type(constant) == "function" then constant = util.funcinfo(constant).proto end
      if type(constant) == "proto" then compiled[constant] = true end
    end
  end
  surveyed = true
end

-- Whether a trace begins in it.
local function is_patched(proto)
  local clean = bytecode.clean(proto)
  for pc = 0, util.funcinfo(proto).bytecodes - 1 do
    if util.funcbc(proto, pc) ~= util.funcbc(clean, pc) then return true end
  end
  return false
end

local function is_a_scripts(value)
  local queue, seen = { value }, {}
  for _, each in ipairs(queue) do
    local kind = type(each)
    if kind == "table" and not seen[each] then
      seen[each], queue[#queue + 1] = true, getmetatable(each) or nil
      for key, held in next, each do
        if #queue > MOST_CHECKED then break end
        queue[#queue + 1], queue[#queue + 2] = key, held or 0
      end
    elseif kind == "function" then
      if not (closures.origin(each) or blame.members[each] or closures.kind_of(each)) then return false end
    elseif not (kind == "table" or key_order.SCALARS[kind] or types.name_of(each)) then
      return false
    end
  end
  return true
end

local interpreted = {}

-- Call it when scripts have run since the last use.
function spares.forget()
  surveyed, interpreted = false, {}
end

---@param slot Slot
---@param outermost boolean whether its function is its thread's own, and so found its arguments on the stack
function spares.holds(slot, proto, outermost)
  if slot.sure or outermost and slot.unassigned then return true end
  if interpreted[proto] == nil then
    if not surveyed then survey() end
    compiled[proto] = compiled[proto] or is_patched(proto) or nil
    interpreted[proto] = not compiled[proto]
  end
  return interpreted[proto], is_a_scripts
end

return spares
