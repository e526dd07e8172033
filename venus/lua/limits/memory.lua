-- The memory limit: whether the live heap is past it, whose doing that is, and freeing what that script holds.
local alarm = require("venus.base.alarm")
local gauges = require("venus.base.gauges")
local hooks = require("venus.base.hooks")
local query_cache = require("venus.base.query_cache")
local heap_owners = require("venus.limits.heap_owners")
local config = require("venus.config")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local objects = require("venus.base.objects")
local stack = require("venus.base.stack")

local collectgarbage, used = collectgarbage, gauges.heap_bytes

local LIMIT = config.limits.memory * 2 ^ 20
-- How much may be allocated before a heap near the limit is measured again.
local MARGIN = LIMIT / 8
-- What the engine keeps for an object's handles. The limit on objects bounds that.
local PER_OBJECT = 200
local MOST_STEP_SIZE = 200000
local WALK_ERROR = 0.05

local memory = {
  reason = ("ran past the memory limit of %g MB"):format(config.limits.memory),
  -- Freed scripts whose behaviors are themselves the bulk, and are to be destroyed when the phase ends.
  ---@type Script[]
  evicted = {},
  -- Set when a script was freed, and the heap is to be measured again once it has unwound.
  unsettled = false,
}

local threshold, step_size, lent = LIMIT, 200, 0

local function allowed()
  return LIMIT + lent + objects.count * PER_OBJECT
end

function memory.is_high()
  return used() > threshold
end

local function set_loan(limits)
  lent = limits * LIMIT
  python.ask("lend_heap", limits)
end

-- Raises the limit by that many times itself, for the engine's own work, in place of any earlier loan.
function memory.lend(limits)
  if limits > 0 then return set_loan(limits) end
  lent = 0
  if used() > allowed() then collectgarbage() end
  memory.unsettled = memory.unsettled or threshold > allowed()
  set_loan(0)
end

-- Calls `fn`, which runs scripts in the middle of such work. They get one limit's worth beyond what is held now.
function memory.for_scripts(fn, ...)
  local limits = lent / LIMIT
  set_loan(math.min(used() / LIMIT, limits))
  local ok, why = pcall(fn, ...)
  set_loan(limits)
  if not ok then error(why, 0) end
end

-- Whether one value of that size would be past the limit by itself.
function memory.is_too_much(bytes)
  return bytes > LIMIT
end

local function is_over()
  collectgarbage()
  return used() > allowed()
end

-- Gives up all that can be had again. LuaJIT's string buffer shrinks only by half in each collection.
local function is_over_without_caches()
  query_cache.drop()
  objects.drop_caches()
  jit.flush()
  repeat
    local before = used()
    if not is_over() then return false end
  until used() > 0.97 * before
  return true
end

local function wipe(t)
  if type(t) ~= "table" then return end
  debug.setmetatable(t, nil)
  for key in next, t do t[key] = nil end
end

local function is_own(script, fn)
  return getfenv(fn) == script.env
end

-- Empties the file-scope locals that a freed script's function can see, all but its guard's.
local function strip(script, fn)
  local stripped, pending = false, { fn }
  while pending[1] do
    fn = table.remove(pending)
    for index = 1, is_own(script, fn) and debug.getinfo(fn, "u").nups or 0 do
      local _, value = debug.getupvalue(fn, index)
      if value and type(value) ~= "number" and value ~= bit.band and not alarm.is_one(value) then
        debug.setupvalue(fn, index, nil)
        pending[#pending + 1], stripped = type(value) == "function" and value or nil, true
      end
    end
  end
  return stripped
end

local function nothing() end

-- A callback that a module made cannot be stripped, since it may share the module's locals. It is let go instead.
local function release(script, name)
  script.callbacks[name] = nothing
  for _, group in pairs(script.groups) do
    group.callbacks[name] = group.callbacks[name] and nothing
    if group.runs[name] then group.runs[name].fn = nothing end
  end
end

-- Whether the chunk only passed on a module's table, as in `return require("enemy")`. Others still use that.
local function is_borrowed(script)
  local borrowed = false
  for _, value in next, type(script.value) == "table" and script.value or {} do
    local env = type(value) == "function" and getfenv(value)
    if env == script.env then return false end
    borrowed = borrowed or env and env ~= _G
  end
  return borrowed
end

-- Drops the state of a script that has been halted.
---@param script Script
function memory.free(script)
  hooks.release(script, function(fn) strip(script, fn) end, function(fn) return is_own(script, fn) end)
  local records = 0
  for _, instance in pairs(instances.all) do
    if instance.group.script == script then
      -- Emptied for those who still point at it, and replaced because an empty table keeps its room.
      wipe(instance.self)
      instance.self, records = {}, records + heap_owners.record_size(instance)
      if instance.position then instance.group.selves[instance.position] = instance.self end
    end
  end
  for name, fn in pairs(script.callbacks or {}) do
    strip(script, fn)
    if getfenv(fn) ~= script.env then release(script, name) end
  end
  if not is_borrowed(script) then wipe(script.value) end
  wipe(script.env)
  wipe(script.engine)
  script.value, script.on_reload, script.on_migrate, script.freed, memory.unsettled = nil, nil, nil, true, true
  if records > MARGIN then table.insert(memory.evicted, script) end
  jit.flush() -- Compiled code keeps constants alive.
end

local function is_unwinding()
  for level = 1, stack.depth do
    if stack.frames[level].script.freed then return true end
  end
  return memory.evicted[1] ~= nil
end

-- The script that holds the most, provided that those which can still be freed explain the bulk of the heap.
local function largest(scripts, held, enough)
  local most, total = nil, 0
  for _, script in ipairs(scripts) do
    if not script.freed then
      total = total + held[script]
      if not most or held[script] > held[most] then most = script end
    end
  end
  return total >= enough and most or nil
end

-- What a complete walk leaves unexplained, less a share for its own error, is in the locals that it could not reach.
local function charge_the_rest(held, script, enough)
  local rest = 2 * enough * (1 - WALK_ERROR)
  for _, bytes in pairs(held) do
    if bytes >= enough then return end
    rest = rest - bytes
  end
  held[script] = held[script] + math.max(rest, 0)
end

local function find_holder(scripts)
  local top, unreached, stripped = stack.top(), heap_owners.out_of_reach(), false
  local options = { enough = (used() - objects.count * PER_OBJECT) / 2 }
  function options.on_function(owner, fn)
    stripped = owner.freed and strip(owner, fn) or stripped
  end
  for _, exact in ipairs(unreached and { true } or { false, true }) do
    options.exact = exact
    local held = heap_owners.take(scripts, top and top.script, options)
    if unreached then charge_the_rest(held, unreached, options.enough) end
    local holder = largest(scripts, held, options.enough)
    -- Another script had kept a function of one that was freed.
    if stripped then return is_over() and find_holder(scripts) or nil end
    if holder then return holder end
    collectgarbage()
  end
end

local function measure(scripts, act, ...)
  local before, holder = used(), nil
  memory.unsettled = false
  if not is_over() then
    -- The collector does as much work for a long string as for a short one, and has fallen behind.
    if before > 3 * used() and step_size < MOST_STEP_SIZE then
      step_size = 4 * step_size
      collectgarbage("setstepmul", step_size)
    end
  elseif is_unwinding() then
    memory.unsettled = true
  else
    python.ask("begin_audit", true)
    holder = is_over_without_caches() and find_holder(scripts) or nil
  end
  act(holder, ...)
  if memory.unsettled then collectgarbage() end
  threshold = math.max(allowed(), used() + MARGIN)
end

local excused_in = nil

-- Collects the garbage, then calls `act(holder, ...)`, where `holder` is nil if what is left is within the limit.
---@param scripts Script[]
function memory.audit(scripts, act, ...)
  -- The running script may be a bystander, so a phase's first collection is not on its clock.
  local excused = excused_in ~= stack.phase()
  excused_in = stack.phase()
  python.ask("begin_audit", excused)
  local ok, why = pcall(measure, scripts, act, ...) -- A script may have left little of the stack.
  python.ask("end_audit", threshold, objects.count * PER_OBJECT)
  if not ok then error(why, 0) end
end

return memory
