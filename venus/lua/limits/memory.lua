-- The memory limit: whether the live heap is past it, whose doing that is, and freeing what that script holds.
local alarm = require("venus.base.alarm")
local gauges = require("venus.base.gauges")
local hooks = require("venus.base.hooks")
local query_cache = require("venus.base.query_cache")
local heap_owners = require("venus.limits.heap_owners")
local config = require("venus.config")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local meter = require("venus.base.meter")
local objects = require("venus.base.objects")
local origin = require("venus.base.origin")
local shares = require("venus.limits.shares")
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
  reason_elsewhere = ("filled the game's tables to the memory limit of %g MB"):format(config.limits.memory),
  -- Those whose behaviors are themselves the bulk, and are to be destroyed when the phase ends.
  ---@type (Script|Tenant)[]
  evicted = {},
  -- Set if the heap is to be measured again once the running callbacks have unwound.
  unsettled = false,
}

-- The live heap at which the mods' shares are next looked at.
local stocktaking = meter.IS_ON and shares.FOR_MODS or math.huge
local threshold, step_size, lent = math.min(LIMIT, stocktaking), 200, 0
-- Room for what halted mods have left in the game's tables, which no one can take out again.
local written_off = 0

if meter.IS_ON then python.ask("end_audit", threshold, 0) end

local engine_bytes = 0

-- Once the engine has loaded, so that its growth from one release to the next takes nothing from scripts.
function memory.exempt_engine()
  engine_bytes = used()
end

local function exempt()
  return engine_bytes + lent + written_off + objects.count * PER_OBJECT
end

local function allowed()
  return LIMIT + exempt()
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
  meter.read(true)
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

-- Gives up all that can be had again: compiled code keeps its constants alive, and LuaJIT's string buffer shrinks
-- only by half in each collection.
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

-- The test to make before anything of a script's is dropped.
function memory.is_over()
  return is_over() and is_over_without_caches()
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
local function is_borrowed(script, scripts)
  for _, other in ipairs(scripts) do
    if script.requires[other.path] and rawequal(other.value, script.value) then return true end
  end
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
---@param scripts Script[]
function memory.free(script, scripts)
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
  if not is_borrowed(script, scripts) then wipe(script.value) end
  wipe(script.env)
  wipe(script.engine)
  script.value, script.on_reload, script.on_migrate, script.freed, memory.unsettled = nil, nil, nil, true, true
  if records > MARGIN then table.insert(memory.evicted, script) end
  jit.flush() -- Compiled code keeps constants alive.
end

---@param tenant Tenant
function memory.evict(tenant)
  table.insert(memory.evicted, tenant)
  memory.unsettled = true
  python.ask("evicted", tenant.mod, memory.reason)
end

-- The behaviors of the next one in `memory.evicted`.
function memory.take_evicted()
  local holder, found = table.remove(memory.evicted), {}
  for _, instance in pairs(instances.all) do
    if instance.group.script == holder or heap_owners.holder_of(instance) == holder then
      found[#found + 1] = instance
    end
  end
  return found
end

local function is_unwinding()
  for level = 1, stack.depth do
    if stack.frames[level].script.freed then return true end
  end
  local payer = meter.visitor and origin.payer()
  return payer and payer.freed or memory.evicted[1] ~= nil
end

-- The script that holds the most, provided that those which can still be freed explain the bulk of the heap.
local function largest(scripts, held, enough)
  local most, total = nil, 0
  for _, script in ipairs(scripts) do
    if not script.freed and (not most or held[script] > held[most]) then most = script end
  end
  for holder, bytes in pairs(held) do total = total + (holder.freed and 0 or bytes) end
  return total >= enough and most or nil
end

-- What a complete walk leaves unexplained, less a share for its own error, is in the locals that it could not reach.
local function charge_the_rest(held, script, half, enough)
  local rest = 2 * half * (1 - WALK_ERROR)
  for _, bytes in pairs(held) do
    if bytes >= enough then return end
    rest = rest - bytes
  end
  held[script] = (held[script] or 0) + math.max(rest, 0)
end

local function find_holder(scripts)
  local top, unreached, stripped = stack.top(), heap_owners.out_of_reach(), false
  local half = (used() - engine_bytes - objects.count * PER_OBJECT) / 2
  -- With mods, the one that holds half is not always the one to pay.
  local options = { enough = meter.IS_ON and math.huge or half }
  function options.on_function(owner, fn)
    stripped = owner.freed and strip(owner, fn) or stripped
  end
  for _, exact in ipairs(unreached and { true } or { false, true }) do
    options.exact = exact
    local held = heap_owners.take(scripts, top and top.script, options)
    if unreached then charge_the_rest(held, origin.payer() or unreached, half, options.enough) end
    local holder = largest(scripts, held, half)
    -- Another script had kept a function of one that was freed.
    if stripped and not memory.is_over() then return nil end
    if stripped then return find_holder(scripts) end
    if holder and meter.IS_ON then
      local culprit, elsewhere = shares.culprit(held, scripts)
      if culprit then return culprit, elsewhere end
    end
    if holder then return holder end
    collectgarbage()
  end
end

-- The bytes that each one holds.
---@return table<Script|Tenant, number>
function memory.survey(scripts)
  local top = stack.top()
  return heap_owners.take(scripts, top and top.script, { enough = math.huge, on_function = nothing })
end

local function take_stock(scripts)
  python.ask("begin_audit", true)
  local live = used() - exempt()
  local holder, room = shares.take_stock(memory.survey(scripts), scripts)
  collectgarbage()
  stocktaking = holder and shares.FOR_MODS or live + math.max(room, MARGIN / 4)
  return holder
end

local function write_off(scripts)
  written_off = 0
  for _, script in ipairs(scripts) do
    if script.halted == memory.reason_elsewhere then written_off = math.min(written_off + LIMIT / 2, LIMIT) end
  end
end

local function measure(scripts, act, ...)
  local before, holder, elsewhere = used(), nil, nil
  memory.unsettled = false
  meter.read()
  write_off(scripts)
  if not is_over() then
    if used() > stocktaking + exempt() and lent == 0 and not is_unwinding() then holder = take_stock(scripts) end
    -- The collector does as much work for a long string as for a short one, and has fallen behind.
    if before > 3 * used() and step_size < MOST_STEP_SIZE then
      step_size = 4 * step_size
      collectgarbage("setstepmul", step_size)
    end
  elseif is_unwinding() then
    memory.unsettled = true
  else
    python.ask("begin_audit", true)
    if is_over_without_caches() then
      holder, elsewhere = find_holder(scripts)
      -- What a library function is working on is no one's yet, and can hide who holds the rest.
      memory.unsettled = not holder and stack.depth > 0
    end
  end
  act(holder, elsewhere, ...)
  if holder and meter.IS_ON then
    write_off(scripts)
    stocktaking = shares.FOR_MODS
  end
  if memory.unsettled or elsewhere then collectgarbage() end
  meter.read(true)
  -- Whole margins would add up to the game's reserve.
  threshold = math.max(math.min(LIMIT, stocktaking) + exempt(), used() + (stocktaking < LIMIT and MARGIN / 2 or MARGIN))
end

local excused_in = nil

-- Collects the garbage, then calls `act(holder, elsewhere, ...)`. `holder` is nil if what is left is within the limit.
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
