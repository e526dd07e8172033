-- Works out how much of the heap each script holds, by walking what it can reach.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local origin = require("venus.base.origin")
local stack = require("venus.base.stack")

local getinfo, getlocal, getupvalue, next, type = debug.getinfo, debug.getlocal, debug.getupvalue, next, type

-- Bytes, as LuaJIT lays things out.
local TABLE, SLOT, NODE, STRING, VALUE, FUNCTION, UPVALUE = 64, 8, 24, 33, 40, 48, 48
local THREAD, LEVEL, INSTANCE = 512, 64, 400
local SIZES_AT = ffi.abi("gc64") and 12 or 6 -- Where a table's header has its two capacities, in words.
local LONG_STRING, MOST_SHORT_STRINGS, MOST_LEVELS = 100, 50000, 200
-- Reaching a stack's level takes as many steps as it is deep. A walk has this many for those past `MOST_LEVELS`.
local DEEP_STEPS = 5e7

-- A stack slot may also hold one of LuaJIT's own objects, such as a trace.
local WALKED = { string = true, table = true, ["function"] = true, thread = true }

local heap_owners = {
  -- Each coroutine's function, which the debug library cannot see until it has started.
  bodies = setmetatable({}, { __mode = "kv" }),
  -- The tables that were given to `load` as globals, each with the script that was loading.
  other_globals = setmetatable({}, { __mode = "kv" }),
}

-- What the engine keeps for a behavior.
---@param instance Instance
function heap_owners.record_size(instance)
  return INSTANCE + (instance.extra_bytes or 0)
end

-- A mod answers for the game's behaviors on its objects, and for those that it attached.
---@return Script|Tenant
function heap_owners.holder_of(instance)
  local script = instance.group.script
  return script.account == 0 and origin.tenants[origin.account_of(instance)] or script
end

-- A table keeps its room when it is emptied, and only its header tells. Reading that is slow.
local function capacity(t)
  local header = ffi.cast("const uint32_t *", tonumber(("%p"):format(t)))
  return header[SIZES_AT] * SLOT + (header[SIZES_AT + 1] + 1) * NODE
end

---@class Walk
---@field holders (Script|Tenant)[]
---@field held table<Script|Tenant, number>
---@field pending table<Script, any[]> what is still to be opened, by whom it is charged to
---@field seen table<any, true>
---@field short table<string, true> only the latest, since remembering one costs as much as it does
---@field owners table<table, Script> by their globals
---@field steps number
---@field exact boolean
---@field on_function fun(owner: Script, fn: function)

-- Gives the size of a value with nothing inside it, and queues any other.
local function meet(walk, pending, value)
  local kind = type(value)
  if not WALKED[kind] then return kind == "cdata" and VALUE or 0 end
  if kind == "string" and #value < LONG_STRING then
    if walk.short[value] then return 0 end
    walk.shorts = walk.shorts + 1
    if walk.shorts % MOST_SHORT_STRINGS == 0 then walk.short = {} end
    walk.short[value] = true
    return STRING + #value
  end
  if walk.seen[value] then return 0 end
  walk.seen[value] = true
  if kind == "string" then return STRING + #value end
  pending[#pending + 1] = value
  return 0
end

local function open_table(walk, pending, t)
  local meta = debug.getmetatable(t)
  local mode = meta and rawget(meta, "__mode")
  mode = type(mode) == "string" and mode
  local strong_keys, strong_values = not (mode and mode:find("k", 1, true)), not (mode and mode:find("v", 1, true))
  local size, slots = TABLE + meet(walk, pending, meta), 0
  for key, value in next, t do
    slots = slots + (type(key) == "number" and SLOT or NODE)
    if strong_keys or type(key) == "string" then size = size + meet(walk, pending, key) end
    if strong_values or type(value) == "string" then size = size + meet(walk, pending, value) end
  end
  -- Tables grow by doubling.
  return size + (walk.exact and capacity(t) or 1.4 * slots)
end

-- A behavior's closure is its own script's, whoever keeps it. A module's works for whoever uses it.
local function charged_to(walk, fn, user)
  local owner = walk.owners[getfenv(fn)] or heap_owners.other_globals[getfenv(fn)]
  if owner and not walk.pending[owner] then return user, owner end -- A stand-in that has retired.
  local is_makers = owner and owner.callbacks and (user.path or owner.account > 0)
  return owner and (is_makers and owner or user), owner
end

local function open_function(walk, script, fn)
  local payer, owner = charged_to(walk, fn, script)
  if owner then walk.on_function(owner, fn) end
  local pending, size, index = walk.pending[payer or script], FUNCTION, 1
  if owner and not walk.owners[getfenv(fn)] then meet(walk, pending, getfenv(fn)) end
  local name, value = getupvalue(fn, index)
  while name do
    -- The engine's tables lead everywhere, but its closures may keep a script's string or coroutine.
    if owner or type(value) == "string" or type(value) == "thread" then
      size = size + SLOT + meet(walk, pending, value)
    end
    index = index + 1
    name, value = getupvalue(fn, index)
  end
  walk.held[payer or script] = walk.held[payer or script] + size + (owner and UPVALUE or 0)
end

-- Without `thread`, the running stack, where a chunk's or a module's locals are charged to the callback they are in.
local function open_stack(walk, script, thread)
  local depth = stack.depth
  for level = 0, math.huge do
    if level > MOST_LEVELS then
      walk.steps = walk.steps - level
      if walk.steps < 0 then break end
    end
    local info = thread and getinfo(thread, level, "f") or not thread and getinfo(level, "f")
    if not info then break end
    if not thread and info.func == blame.boundary and depth > 1 then
      depth = depth - 1
      script = stack.frames[depth].script
    end
    local payer = charged_to(walk, info.func, script)
    if payer then
      local pending = walk.pending[payer]
      local size = meet(walk, pending, info.func)
      for step = -1, 1, 2 do -- Negative indices are the varargs.
        for index = step, step * math.huge, step do
          local name, value
          if thread then name, value = getlocal(thread, level, index) else name, value = getlocal(level, index) end
          if not name then break end
          if level > MOST_LEVELS then walk.steps = walk.steps - level end
          size = size + SLOT + meet(walk, pending, value)
        end
      end
      walk.held[payer] = walk.held[payer] + size
    end
  end
end

local function open_thread(walk, script, thread)
  -- The deep levels may not be walked, so their own size is only estimated.
  local levels = MOST_LEVELS
  while getinfo(thread, levels, "") do levels = 2 * levels end
  local size = THREAD + (levels - MOST_LEVELS) * LEVEL + meet(walk, walk.pending[script], heap_owners.bodies[thread])
  walk.held[script] = walk.held[script] + size
  open_stack(walk, script, thread)
end

-- Stops early if the script proves to hold `enough`.
local function drain(walk, script, enough)
  local pending, held = walk.pending[script], walk.held
  while pending[1] and held[script] < enough do
    local value = pending[#pending]
    pending[#pending] = nil
    if type(value) == "table" then
      held[script] = held[script] + open_table(walk, pending, value)
    elseif type(value) == "function" then
      open_function(walk, script, value)
    else
      open_thread(walk, script, value)
    end
  end
  return held[script] >= enough
end

-- Roots are all claimed before any is opened, so a script that points at another's does not pay for it.
local function claim_roots(walk, scripts)
  -- A module's value comes first, since a behavior may have returned the same table.
  for _, script in ipairs(scripts) do
    walk.pending[script], walk.owners[script.env] = {}, script
    walk.held[script] = script.callbacks and 0 or meet(walk, walk.pending[script], script.value)
  end
  for _, script in ipairs(scripts) do
    local pending = walk.pending[script]
    walk.held[script] = walk.held[script] + meet(walk, pending, script.env) + meet(walk, pending, script.value)
      + meet(walk, pending, script.callbacks) + meet(walk, pending, script.engine)
      + meet(walk, pending, script.on_reload) + meet(walk, pending, script.on_migrate)
      + meet(walk, pending, script.birth and script.birth.answers)
  end
  for _, instance in pairs(instances.all) do
    local script = heap_owners.holder_of(instance)
    if not walk.held[script] then
      walk.holders[#walk.holders + 1], walk.pending[script], walk.held[script] = script, {}, 0
    end
    local size = heap_owners.record_size(instance) + meet(walk, walk.pending[script], instance.self)
    walk.held[script] = walk.held[script] + size
  end
end

-- Charges `bytes` and all that the values lead to. Given `fn`, that is charged too, and as a closure is: to its maker.
---@alias Claim fun(script: Script, fn: function?, bytes: number, ...: any)

-- What features hold may be any value, even another script's root or a module's table, so it is claimed after those.
local function claim_for_features(walk)
  hooks.roots(function(script, fn, bytes, ...)
    script = fn and charged_to(walk, fn, script) or script
    local pending = walk.pending[script]
    for i = 1, select("#", ...) do bytes = bytes + meet(walk, pending, (select(i, ...))) end
    walk.held[script] = walk.held[script] + bytes + meet(walk, pending, fn)
  end)
end

-- The running script, if any, with locals that a walk may miss: under a coroutine, or too far down the stack.
---@return Script?
function heap_owners.out_of_reach()
  local depth = stack.depth
  if depth == 0 or stack.floor < 0 and not getinfo(MOST_LEVELS, "") then return nil end
  if stack.floor >= 0 then
    while depth > 1 and stack.frames[depth].in_coroutine do depth = depth - 1 end
  else
    for level = 0, MOST_LEVELS do
      if getinfo(level, "f").func == blame.boundary and depth > 1 then depth = depth - 1 end
    end
  end
  return stack.frames[depth].script
end

-- Gives the bytes that each script holds. They are complete unless one holds `enough`.
---@param scripts Script[]
---@param running Script? whose callback is on top of the stack
---@param options { enough: number, exact: boolean, on_function: fun(owner: Script, fn: function) }
---@return table<Script, number>
function heap_owners.take(scripts, running, options)
  local walk = {
    held = {}, pending = {}, seen = {}, short = {}, shorts = 0, owners = {}, steps = DEEP_STEPS,
    exact = options.exact, on_function = options.on_function, holders = table.move(scripts, 1, #scripts, 1, {}),
  }
  claim_roots(walk, scripts)
  -- Modules go first, so that what one keeps at file scope is not charged to a script that uses it.
  for _, script in ipairs(scripts) do
    if script.account == 0 and not script.callbacks and drain(walk, script, options.enough) then return walk.held end
  end
  -- What the game can reach is not freed with a mod, so it is the game's, whoever else points at it.
  for _, script in ipairs(origin.tenants[1] and scripts or {}) do
    if script.account == 0 then drain(walk, script, math.huge) end
  end
  for _, script in ipairs(scripts) do
    if script.account > 0 and not script.callbacks then drain(walk, script, math.huge) end
  end
  claim_for_features(walk)
  if running then open_stack(walk, running, nil) end
  repeat
    local busy = false
    for _, script in ipairs(walk.holders) do
      busy = busy or walk.pending[script][1] ~= nil
      if drain(walk, script, options.enough) then return walk.held end
    end
  until not busy
  return walk.held
end

return heap_owners
