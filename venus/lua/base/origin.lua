-- Whose code is behind what is running. The stack tells, and `_vm/marks.py` sees to it that the stack is whole.
local alarm = require("venus.base.alarm")
local blame = require("venus.base.blame")
local config = require("venus.config")
local GAME = require("venus.base.names").GAME
local meter = require("venus.base.meter")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")
local store = require("venus.base.store")

local cells, check, frames, getinfo, MOD = alarm.cells, alarm.check, stack.frames, debug.getinfo, alarm.MOD
local meter_enter, meter_leave = meter.enter, meter.leave

local MOST_LEVELS, DEEP_LEVEL, PATIENCE = 300, 100, 200

-- Stands for a mod as the payer for the game's scripts on its objects.
---@class Tenant
---@field mod string
---@field account integer

local origin = {
  -- Each mod's number by its id. The game's is 0.
  accounts = {},
  ---@type Tenant[]
  tenants = {},
  -- Mods' scripts, by the names of their chunks and by the functions that were made for them alone.
  ---@type table<string|function, Script>
  owners = setmetatable({}, { __mode = "k" }),
  -- The coroutines that a mod's code may be suspended in.
  ---@type table<thread, Script>
  threads = setmetatable({}, { __mode = "k" }),
}

for index, mod in ipairs(config.accounts) do
  origin.accounts[mod] = index - 1
  if index > 1 then origin.tenants[index - 1] = { mod = mod, account = index - 1 } end
end

local owners, named = origin.owners, {}

-- The mod's script that was behind the running coroutine's resume, and the depth of the callback that it was in.
local resumer, resumer_depth = false, 0

---@param script Script
function origin.register(script)
  if script.account > 0 then owners["@" .. script.path], named[script.name] = script, script end
end

-- Here and below, `...` keeps the JIT from starting a trace in a function that recurses.
local function by_frames(depth, lowest, ...)
  if depth < lowest then return false, 0 end
  if frames[depth].script.account > 0 then return frames[depth].script, depth end
  return by_frames(depth - 1, lowest)
end

-- Within one mod it is the outermost script that counts, so that a module does not answer for its users.
local function outermost(found, script)
  return script and (not found or found.mod == script.mod) and script or found
end

-- Stands on the stack for the mod's script of that name. A save finds its values only if all are varargs.
local relay

local function walk(lowest)
  local depth, found = stack.depth, false
  for level = 2, MOST_LEVELS do
    local info = getinfo(level, "Sf")
    if not info or info.func == blame.boundary then
      if not info and resumer_depth == depth then found = outermost(found, resumer) end
      found = outermost(found, by_frames(depth, depth))
      if found or depth == lowest then return found, depth end
      if not info and resumer_depth >= lowest and resumer then return resumer, resumer_depth end
      if not info then return by_frames(depth, lowest) end
      depth = depth - 1
    elseif info.func == relay then
      found = outermost(found, named[select(2, debug.getlocal(level, -2))])
    else
      found = outermost(found, owners[info.func] or owners[info.source])
    end
  end
  return outermost(found, by_frames(depth, depth)) or meter.visitor, depth
end

-- The innermost mod's script in the callbacks from `lowest` up, and the depth of the one that it is in.
local function search(lowest, ...)
  -- A stand-in's code is not its script's yet.
  if meter.visitor and stack.depth > 0 and not frames[stack.depth].script.trial then return walk(lowest) end
  return by_frames(stack.depth, lowest)
end

-- The mod's script whose code is running in this callback, or has called the game's code that is.
---@return Script|false
function origin.chooser(...)
  return (search(math.max(stack.depth, 1)))
end

-- The mod that chose to call the API. `holder` is the mod whose copy of the function it is.
function origin.mod(holder, ...)
  local script = holder == GAME and origin.chooser()
  return script and script.mod or holder
end

function origin.is_set_off_by_a_mod()
  return by_frames(stack.depth, 1) ~= false
end

-- Whose a behavior is, if its script is the game's: the mod's that attached it, or else its object's owner's.
---@param instance Instance
function origin.account_of(instance)
  return instance.account or store.owner[instance.slot]
end

local function by_objects(depth, ...)
  if depth == 0 then return false, 0 end
  local instance = stack.instance_of(frames[depth])
  local tenant = instance and origin.tenants[origin.account_of(instance)]
  if tenant then return tenant, depth end
  return by_objects(depth - 1)
end

-- The mod that pays for what is running, whichever callbacks it has set off, and the depth at which it does.
---@return Script|Tenant|false, integer
function origin.payer(...)
  local script, depth = search(1)
  if script then return script, depth end
  return by_objects(stack.depth)
end

-- For a behavior that a script has just attached.
---@param instance Instance
function origin.claim(instance, ...)
  local script = instance.group.script.account == 0 and origin.chooser()
  if script and script.account ~= store.owner[instance.slot] then instance.account = script.account end
end

-- Before a call to Python, which cannot see a coroutine's stack.
function origin.publish(...)
  local frame = frames[stack.depth]
  -- What the host asks of Lua runs on the main stack, which may not be the one that called the host.
  if frame and stack.is_in_host() then return (stack.set_asker(frame.asker)) end
  local payer, depth = origin.payer()
  stack.set_asker(payer and payer.account or 0)
  if frame then
    frame.chooser, frame.asker = depth == stack.depth and payer.path and payer or false, payer and payer.account or 0
  end
end

-- Before the host's own code runs. Gives what `stack.leave_host` takes.
function origin.enter_host(...)
  if meter.IS_ON then origin.publish() end
  return (stack.enter_host())
end

-- Before a coroutine is resumed, since its stack ends at its own function. Gives what `origin.resumed` takes.
function origin.resume(thread, ...)
  local script, depth, inside = resumer, resumer_depth, origin.threads[thread]
  resumer, resumer_depth = false, 0
  if meter.visitor then
    resumer, resumer_depth = script, depth
    resumer, resumer_depth = search(1)
  end
  if inside and inside.mod ~= cells[MOD] then meter.visitor = inside end
  return script, depth
end

function origin.resumed(thread, script, depth)
  local inside = meter.visitor or by_frames(stack.depth, stack.depth)
  if inside then origin.threads[thread] = inside end
  resumer, resumer_depth = script, depth
end

-- For a coroutine from a save, which is suspended in that function.
function origin.note(thread, fn)
  origin.threads[thread] = owners[getinfo(fn, "S").source] or origin.threads[thread]
end

-- What marks call ------------------------------------------------------------------------------------------------

local function enter(name)
  meter_enter(stack.depth, named[name])
end

-- The alarm is answered while the mod's frame still stands, or the caller would get the blame.
local function leave(mod, ...)
  if mod ~= cells[MOD] then
    check()
    meter_leave(stack.depth)
  end
  return ...
end

local function pass(...)
  return ...
end

local kept = 0

-- Whether to make a tail call a plain one. Deep in a recursion, the mod's frames further down will do.
local function keep(mod, ...)
  kept = kept + 1
  if kept < PATIENCE then return true end
  for level = 3, getinfo(DEEP_LEVEL, "") and DEEP_LEVEL or 0 do
    local info = getinfo(level, "Sf")
    if info.func == blame.boundary then break end
    if owners[info.source] and owners[info.source].mod == mod then return false end
  end
  kept = 0
  return true
end

cells[alarm.ENTER], cells[alarm.LEAVE], cells[alarm.KEEP], cells[alarm.PASS] = enter, leave, keep, pass
savable.named["(leave)"], savable.named["(pass)"] = leave, pass

-- A mod's own copy of a function, which stands on the stack for it wherever it is called from.
---@param script Script
function origin.agent(script, fn)
  local mod, name = script.mod, script.name
  local function agent(...)
    if cells[MOD] == mod then return fn(...) end
    enter(name)
    return pass(leave(mod, fn(...)))
  end
  owners[agent], blame.members[agent] = named[name], blame.members[fn]
  return agent
end

function relay(...)
  local fn, name = ...
  local script = named[name]
  if not script then return fn(select(3, ...)) end -- The save was made with a mod that is gone.
  if coroutine.running() then origin.threads[coroutine.running()] = script end -- It may be one that a restore builds.
  enter(name)
  return pass(leave(script.mod, fn(select(3, ...))))
end

savable.frame("relay", relay, 1)

local deputies = setmetatable({}, { __mode = "k" })

-- Calls `held[1]` for a mod's script, unless that is halted. In a table, it may be any function that a save can hold.
local function deputy_of(name, held)
  local function deputy(...)
    if held[1] and not (named[name] and named[name].halted) then return relay(held[1], name, ...) end
  end
  deputies[deputy] = name
  return deputy
end

savable.closure("deputy", deputy_of(), "name:string held:table", deputy_of)

-- What a behavior is to keep for a function that it is given. From another mod's script, that is a deputy.
---@param instance Instance
function origin.vouch(instance, fn, ...)
  local chooser = origin.chooser()
  if not chooser or chooser.mod == instance.group.script.mod or deputies[fn] then return fn end
  -- What the game's own code starts is the game's, and has to go on if the mod is halted.
  local script = owners["@" .. blame.caller().file]
  return script and script.mod ~= instance.group.script.mod and deputy_of(script.name, { fn }) or fn
end

-- The script that a deputy works for, and the table that has its function.
---@return Script?, table?
function origin.patron(fn)
  local script = named[deputies[fn]]
  if script and script.id then return script, (select(2, debug.getupvalue(fn, 1))) end
end

return origin
