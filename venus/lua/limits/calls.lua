-- The one protected way into a script's code, and what a guard does when it finds the alarm raised.
local alarms = require("venus.base.alarm")
local blame = require("venus.base.blame")
local config = require("venus.config")
local gauges = require("venus.base.gauges")
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local meter = require("venus.base.meter")
local memory = require("venus.limits.memory")
local messages = require("venus.base.messages")
local origin = require("venus.base.origin")
local savable = require("venus.base.savable")
local stack = require("venus.base.stack")
local traces = require("venus.base.traces")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local alarm, xpcall, DEPTH = alarms.cells, xpcall, config.limits.depth
local match = string.match -- LuaJIT's own: the guarded one would poll.
local OUT_OF_MEMORY, OVERFLOW = "not enough memory", "stack overflow"
local LONGEST_MESSAGE = 8192
-- How many errors that a mod had a hand in a phase reports before it leaves out repeats, and then all.
local MOST_REPEATS, MOST_EXCUSES = 20, 50
-- Past that many Lua calls, on a stack that has grown so large, it is worth checking that this many slots are left.
local DEEP_LEVEL, LARGE_STACK, SPARE_SLOTS = 100, 50000, 7000

---@class Fault
---@field message string
---@field frames Place[] never empty
---@field mod string? the mod at fault, where the frames might not tell
---@field visitor string? a mod whose code has run in the callback, and whose error may have been passed on
---@field halted string? the script that it halts
---@field excused boolean? a mod had a hand in it, so it does not count towards parking
---@field is_surplus boolean? so many like it have been reported in this phase that a behavior's is left out
---@field parks integer? the account on whose objects the behaviors of this script are to be parked

-- Why a callback is stopped for the limit that a mod has run past.
---@class Cut
---@field message string
---@field mod string
---@field parks integer?

local calls = {
  ---@type Script[] by id
  scripts = {},
  -- For the rest of a phase, set while what runs is an outsider's doing. Its faults then park nothing, and if it
  -- `spares`, running past a limit stops the callbacks and halts no script.
  ---@type { phase: integer, spares: boolean, overran: string? }|false
  pardon = false,
}

local function is_pardoned()
  return calls.pardon and calls.pardon.phase == stack.phase() and stack.depth > 0
end

-- Has every running callback unwind, whatever catches its error.
function calls.cut_all(message)
  for level = 1, stack.depth do stack.frames[level].cut = stack.frames[level].cut or { message = message } end
end

local function spare(reason)
  if not (is_pardoned() and calls.pardon.spares) then return false end
  calls.pardon.overran = reason
  calls.cut_all(reason .. ", so it is stopped")
  return true
end

-- Logs a fault. `label` is the reason for a rejection; `callback` and `instance` say what was running.
---@param fault Fault
function calls.report(fault, label, callback, instance)
  local slot, script = instance and instance.slot, instance and instance.group.script.path
  python.ask("report", wire.encode(fault), label, callback, slot, script)
end

-- Logs a warning, if there is one, at the line that called the API.
function calls.warn(message)
  if not message then return end
  local member, _, place = blame.call_site()
  python.ask("warn", place.file, place.line, (member and member.name .. ": " or "") .. message)
end

-- Between callbacks only, since the watchdog knows a running script by its id.
function calls.retire(script)
  if not script.id then return end
  local last = table.remove(calls.scripts)
  if last ~= script then calls.scripts[script.id], last.id = last, script.id end
  script.id = nil
end

local function or_start(places, fn, script)
  return places and places[1] and places or { blame.start_of(fn, script) }
end

local function halt_fault(script, places, fn)
  script.halt_reported = true
  local message = script.halted .. ", so " .. (script.trial and "the edit is refused" or script.path .. " is halted")
  return { message = message, frames = or_start(places, fn, script), mod = script.mod, halted = script.path }
end

local function is_running(script)
  for level = 1, stack.depth do
    if stack.frames[level].script == script then return true end
  end
  return false
end

function calls.why_halted(script)
  return ("%s is halted: it %s"):format(script.path, script.halted)
end

-- None of the script's code runs again, whoever calls it.
---@param known boolean? it has been reported before
function calls.halt(script, reason, known)
  if script.halted then return end
  script.halted, script.halt_reported = reason, known
  local function refuse()
    -- No guard of this script's lets an error be swallowed, so a hook is refused without raising the alarm.
    if alarm[0] or stack.aborting or stack.top() and stack.top().script.halted then calls.poll() end
    blame.raise_plain(calls.why_halted(script))
  end
  if script.code and not script.trial then script.code.set_alarm(alarms.stuck(refuse)) end
  -- A script that is running reports as it unwinds, with its line.
  if known or is_running(script) then return end
  if origin.payer() == script then
    local frame = stack.top()
    return calls.report(halt_fault(script, blame.trace()), nil, stack.instance_of(frame) and frame.callback,
      stack.instance_of(frame))
  end
  local last = script.last_phase == stack.phase() and script.last_instance
  local callbacks = script.callbacks or {}
  local fn = last and script.last_fn[1] or callbacks.Update or select(2, next(callbacks))
  calls.report(halt_fault(script, nil, fn), nil, last and script.last_callback or nil, last or nil)
end

-- Stops the game's code that runs on a mod's account, and leaves its script to go on for others.
---@param payer Script|Tenant
local function cut(payer, reason)
  local _, depth = origin.payer()
  local frame, cause = stack.frames[depth], { message = "it was set off by a mod that " .. reason, mod = payer.mod }
  if not payer.path and frame and not frame.cut then
    cause.message, cause.parks = reason .. " on a mod's objects, so it is parked on those", payer.account
    frame.cut = cause
  elseif stack.top() then
    stack.top().cut = stack.top().cut or cause
  end
end

-- `holder` holds the most of a heap that is past its limit; `asker` wanted more than there is.
---@param holder Script|Tenant?
---@param elsewhere boolean? what the holder has added lies in the game's tables
local function punish(holder, elsewhere, asker)
  local culprit = holder or asker
  if not culprit then return end
  local running = stack.top() and stack.top().script
  if spare(memory.reason) then
    memory.unsettled = true
  elseif running and running.is_typed then
    -- It goes first, whoever holds the most. Its caller frees what has to go, once it has unwound.
    calls.halt(running, memory.reason)
    running.freed, memory.unsettled = true, true
  elseif elsewhere then
    calls.halt(culprit, memory.reason_elsewhere)
  elseif not culprit.path then
    if holder then memory.evict(holder) end
    if origin.payer() == culprit then cut(culprit, memory.reason) end
  elseif not culprit.freed then
    -- One that was halted for its time is reported again, now for its memory.
    culprit.halted, culprit.halt_reported = false, nil
    calls.halt(culprit, memory.reason)
    memory.free(culprit, calls.scripts)
  elseif culprit == asker and culprit ~= stack.top().script then
    cut(culprit, memory.reason)
  end
end

local function reclaim(asker)
  memory.audit(calls.scripts, punish, asker)
end

-- For an allocation that has been refused. The stack may be gone, and with it any mod's function that asked.
local function reclaim_for_asker()
  reclaim(origin.payer() or meter.visitor or stack.top().script)
end

-- Between phases, when nothing that a freed script held is left on the stack.
function calls.audit_memory()
  if memory.unsettled or memory.is_high() then reclaim() end
  return memory.unsettled
end

-- The id of typed code, if it runs inside the callback at that depth, and else 0.
local function typed_above(depth)
  for level = depth + 1, stack.depth do
    if stack.frames[level].script.is_typed then return stack.frames[level].script.id end
  end
  return 0
end

-- Lowers the alarm, and carries out the watchdog's verdict if it has one.
function calls.settle()
  local payer, depth = origin.payer()
  local id = payer and (payer.path and payer.id or -stack.frames[depth].script.id)
  local verdict = python.ask("poll", id or 0, typed_above(depth))
  if verdict then
    local number, reason = match(verdict, "(%S+) (.*)")
    local script = calls.scripts[tonumber(number)]
    if script and not script.halted then
      if not spare(reason) then calls.halt(script, reason) end
    elseif payer and (script or tonumber(number) == id) then
      if not spare(reason) then cut(payer, reason) end
    end
    python.ask("carried_out")
  end
  if memory.is_high() then reclaim() end
  hooks.poll()
end

-- Raises if the running callback is to stop. The alarm then stays up, so that nothing can swallow the error.
function calls.poll()
  if stack.aborting then error("interrupted", 0) end
  if alarm[0] then calls.settle() end
  local frame = stack.top()
  if frame and (frame.script.halted or frame.cut) then
    python.ask("raise_alarm")
    frame.stopped = frame.stopped or blame.trace()
    error(frame.script.halted or frame.cut.message, 0)
  end
  -- A mod's function in another's callback unwinds in the same way, and then its caller has an ordinary error.
  local chooser = meter.visitor and origin.chooser()
  if chooser and chooser.halted then
    python.ask("raise_alarm")
    blame.raise_plain(calls.why_halted(chooser))
  end
end

setmetatable(alarm, { __call = calls.poll })

-- For trusted code that a script has called, wherever it may have used up time.
function calls.checkpoint()
  if alarm[0] or stack.aborting then calls.poll() end
end

-- Stops the running script if it is about to ask for more than the whole memory limit.
function calls.reserve(bytes)
  if memory.is_too_much(bytes) then
    reclaim(origin.payer() or stack.top().script)
    calls.poll()
    calls.reserve(bytes) -- Another script held too much as well, and went first.
  end
end

-- For whatever has caught an error on a script's behalf: a limit cannot be swallowed.
function calls.caught(value)
  if value == OUT_OF_MEMORY then
    reclaim_for_asker()
    calls.poll()
  end
  calls.checkpoint()
end

function calls.require_depth()
  if stack.nesting >= DEPTH then
    blame.raise(("calls nest past the depth limit of %d; do they set each other off without end?"):format(DEPTH))
  end
end

-- Around a call that runs a script's function from C, which uses up the C stack, or that must not be yielded across.
-- After an error, whatever catches it does the leaving.
function calls.enter()
  calls.require_depth()
  stack.nesting = stack.nesting + 1
end

function calls.leave()
  stack.nesting = stack.nesting - 1
end

local NOTHING = {}

function calls.require_stack()
  local is_deep = gauges.stack_slots() > LARGE_STACK and debug.getinfo(DEEP_LEVEL, "")
  if is_deep and not pcall(unpack, NOTHING, 1, SPARE_SLOTS) then blame.raise_plain(OVERFLOW) end
end

-- Before a change to the engine's state. If depth, stack or memory are about to run out, the error comes now,
-- and is the caller's; later it would leave the change half made, or be a fault of the callback it sets off.
function calls.prepare(runs_callbacks)
  if runs_callbacks then calls.require_depth() end
  calls.require_stack()
  if memory.is_high() then
    reclaim()
    calls.poll()
  end
end

local excuses = { phase = -1 }

-- A mod's broken hook parks none of its callers, so it may fail for each of them in every frame. Reports are slow.
local function is_one_too_many(value)
  if excuses.phase ~= stack.phase() then excuses = { phase = stack.phase(), count = 0, texts = {} } end
  local text = type(value) == "string" and value:sub(1, LONGEST_MESSAGE)
  if excuses.count >= (excuses.texts[text] and MOST_REPEATS or MOST_EXCUSES) then return true end
  excuses.count, excuses.texts[text] = excuses.count + 1, true
  return false
end

-- Runs at the point of an error, while its stack still stands.
function calls.capture(value)
  hooks.fault(value)
  local frame = meter.visitor and stack.top()
  if frame and frame.callback and frame.script.account == 0 and is_one_too_many(value) then
    return { value = messages.tidy(value), frames = {}, is_surplus = true }
  end
  return { value = messages.tidy(value), frames = blame.trace(), chooser = meter.visitor and origin.chooser() }
end

-- The first frame of a task or a test.
savable.frame("protected", xpcall, 0, function(inner) return xpcall(inner, calls.capture) end)

-- The text of an error's value. That may run a script's `__tostring`, so the frame must still be on the stack.
local function describe(value)
  -- Cut first, since there may be no room for a copy.
  if type(value) == "string" then return value:sub(1, LONGEST_MESSAGE) .. messages.advice(value) end
  if value == nil then return "error was called with no message" end
  local meta = type(value) == "table" and debug.getmetatable(value)
  if type(value) ~= "table" or meta and rawget(meta, "__tostring") then
    local ok, text = pcall(tostring, value)
    if ok and type(text) == "string" then return text end
    if text == OUT_OF_MEMORY then reclaim_for_asker() end
  elseif type(rawget(value, "message")) == "string" then
    return rawget(value, "message")
  end
  return ("error was called with %s, not a message"):format(types.describe(value))
end

-- The fault behind what `xpcall` caught with `capture` while it ran `fn`.
---@return Fault
function calls.fault_of(caught, fn, script)
  -- The handler does not run when memory runs out, and gives a plain string when it fails itself.
  if type(caught) ~= "table" then caught = { value = caught, frames = {} } end
  if caught.value == OVERFLOW and not caught.frames[1] then
    caught.frames = traces.find_recursion(script, calls.scripts)
  end
  local message, visitor = describe(caught.value):sub(1, LONGEST_MESSAGE), meter.visitor
  local fault = { message = message, frames = or_start(caught.frames, fn, script) }
  hooks.unwound(caught.value, fault.frames, script)
  -- With no frames left to tell, it is taken to be the visitor's.
  local chooser = caught.chooser or not (caught.frames and caught.frames[1]) and visitor
  if script.account == 0 then
    fault.mod, fault.visitor = chooser and chooser.mod or nil, visitor and visitor.mod or nil
    fault.excused = (visitor or origin.is_set_off_by_a_mod()) and true or nil
    fault.is_surplus = caught.is_surplus
  elseif chooser and chooser.halted and chooser.mod ~= script.mod then
    fault.mod, fault.excused = chooser.mod, true
  end
  return fault
end

---@return Fault?
local function diagnose(frame, ok, caught)
  local script = frame.script
  if caught == OUT_OF_MEMORY and not ok then reclaim_for_asker() end
  local is_ordinary = not (ok or script.halted or frame.cut or stack.aborting)
  local fault = is_ordinary and calls.fault_of(caught, frame.fn, script) or nil
  if alarm[0] and not stack.aborting then calls.settle() end
  if stack.aborting then error("interrupted", 0) end
  if frame.cut and not script.halted then
    local why, places = frame.cut, or_start(frame.stopped, frame.fn, script)
    return { message = why.message, frames = places, mod = why.mod, parks = why.parks, excused = true }
  end
  if not script.halted then return fault end
  return not script.halt_reported and halt_fault(script, frame.stopped, frame.fn) or nil
end

local function is_to_stop(frame)
  return frame.script.halted or frame.cut or meter.visitor and meter.visitor.halted
end

-- Runs `body(...)` as `fn`, a script's callback or chunk. A dispatch loop keeps the frame up to date itself.
-- Returns the fault, if there was one to report, and else the body's result.
---@return Fault?, any
function calls.protect(script, callback, fn, instance, body, ...)
  local depth, nesting, floor = stack.depth, stack.nesting, stack.floor
  local frame = stack.push(script, callback, fn, instance)
  local ok, result = xpcall(body, calls.capture, ...)
  local fault = nil
  if not ok or alarm[0] or frame.script.halted or frame.cut then
    stack.restore(depth + 1, nesting + 1, floor)
    fault = diagnose(frame, ok, result)
    if fault and is_pardoned() then fault.excused = true end
  end
  stack.restore(depth, nesting, floor)
  -- It may yet prove to have used up the time of the callback that set it off.
  if depth > 0 then
    -- The frame's, since a loop may have moved on from the first.
    local last = frame.script
    last.last_callback, last.last_instance, last.last_phase = callback, stack.instance_of(frame), stack.phase()
    last.last_fn[1] = frame.fn
  end
  -- The caller may have been halted meanwhile, and be in another script's function, whose guards read the alarm.
  if depth > 0 and is_to_stop(stack.frames[depth]) then python.ask("raise_alarm") end
  if ok then return fault, result end
  return fault
end

blame.boundary = calls.protect

return calls
