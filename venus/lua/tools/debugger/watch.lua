-- Has LuaJIT's line hook run in the watched scripts, and leaves all others compiled.
-- The hook never fires in compiled code, and nothing is compiled while it is set. So a watched script is interpreted,
-- its guards set the hook, and the hook removes itself once no such script is on the stack.
local ffi = require("ffi")
local alarms = require("venus.base.alarm")
local calls = require("venus.limits.calls")
local compiler = require("venus.limits.compiler")
local config = require("venus.config")
local frames = require("venus.tools.debugger.frames")
local hooks = require("venus.base.hooks")
local stack = require("venus.base.stack")

local alarm, getinfo, running, status = alarms.cells, debug.getinfo, coroutine.running, coroutine.status
local MAIN, WEAK_KEYS = frames.MAIN, { __mode = "k" }
-- About how many times slower than the interpreter a script runs under the hook. Its time counts for that much less.
local HOOKED, STOPPED = 30, 2 ^ 30
local slowdown = ffi.cast("int32_t *", config.status.address) + config.status.slowdown

-- One execution of a statement.
---@class Visit
---@field fn function
---@field line integer
---@field position Position? nil if it began unseen
---@field earlier Position|false|nil that of the one before it in the same call: false for none, nil if that was unseen

local watch = {
  -- While it is set, all scripts are watched and nothing is compiled.
  is_total = false,
  -- Set while the debugger's own work runs scripts' code, which is then not followed.
  is_busy = false,
  ---@type fun(visit: Visit, outline: Outline, thread: thread|table, depth: integer)
  on_visit = nil,
  -- Takes the thread of each line that is not a watched script's.
  ---@type fun(thread: thread|table)|false
  on_other = false,
  -- Takes a script that is watched from now on, and whether none of it has run yet.
  ---@type fun(script: Script, is_new: boolean?)
  on_begin = nil,
}

local wanted, watched = {}, {} -- By path.
local interpreted = setmetatable({}, WEAK_KEYS) -- The chunks that are kept from the JIT.
local visits = setmetatable({}, WEAK_KEYS) -- By thread and depth, the latest of each call.
local concerns = setmetatable({}, WEAK_KEYS) -- By thread, whether it may be suspended in a watched script.
local is_watching = false
local is_armed, base_thread, base_depth, is_guarded, depth = false, MAIN, 0, false, 1

local function disarm()
  debug.sethook()
  is_armed, slowdown[0] = false, 0
  if config.jit then jit.on() end
end

local function visits_of(thread)
  visits[thread] = visits[thread] or {}
  return visits[thread]
end

local function hook(_, line)
  if watch.is_busy then return end
  local fn, thread = getinfo(2, "f").func, running() or MAIN
  local outline = frames.outline(fn, watched)
  if not outline then
    if watch.on_other then watch.on_other(thread) end
    if watch.is_total then return end
    if thread == base_thread then
      if not getinfo(base_depth + 1, "") then disarm() end
    elseif base_thread ~= MAIN and status(base_thread) ~= "normal" then
      disarm()
    end
    return
  end
  local start, is_entry, after_guard = outline.starts[line], line == outline.entry, is_guarded
  is_guarded = false
  if not (start or is_entry) or stack.depth == 0 or stack.frames[stack.depth].script.trial then return end
  concerns[thread] = true
  while getinfo(depth + 2, "") do depth = depth + 1 end
  while not getinfo(depth + 1, "") do depth = depth - 1 end
  local latest = visits_of(thread)
  local last = latest[depth]
  if not start then
    latest[depth] = nil
    return
  end
  -- The hook fires again whenever a call returns, unless that was compiled. So a line counts once, or, if a function
  -- or a loop begins on it, each time that its guard has run.
  if start < 0 then
    if not after_guard then return end
  elseif last and last.line == start and last.fn == fn then
    return
  end
  local visit = { fn = fn, line = math.abs(start), position = false, earlier = false }
  if last and last.fn == fn and not is_entry then visit.earlier = last.position end
  latest[depth] = visit
  watch.on_visit(visit, outline, thread, depth)
end

local function arm(thread, at_depth)
  is_armed, base_thread, base_depth, slowdown[0] = true, thread, at_depth, HOOKED
  jit.off() -- The hook would abort each new trace, until LuaJIT gave up on the functions that all scripts share.
  debug.sethook(hook, "l")
end

local function answer_guard()
  if alarm[0] or stack.aborting then calls.poll() end
  if is_armed or watch.is_busy then return end
  -- The hook has missed this call's first line, and no other watched call is under way on the thread.
  local thread = running() or MAIN
  visits[thread] = nil
  arm(thread, frames.height() - 2)
end

-- On one line, since the hook runs for each.
local RAISED = alarms.stuck(function() if alarm[0] or not is_armed then answer_guard() end is_guarded = true end)

-- Notes the statement that a call is in the middle of, so that going on with it is no new visit.
---@param frame CallFrame
function watch.resume_frame(frame)
  local outline, latest = frames.outline(frame.fn, watched), visits_of(frame.thread)
  local line, last = outline and math.abs(outline.starts[frame.line] or 0), latest[frame.depth]
  if line and not (last and last.fn == frame.fn and last.line == line) then
    latest[frame.depth] = { fn = frame.fn, line = line }
  end
  return outline and latest[frame.depth]
end

local function look_into(thread)
  concerns[thread] = false
  for _, frame in ipairs(frames.of_thread(thread)) do
    if watch.resume_frame(frame) then concerns[thread] = true end
  end
  if concerns[thread] and not is_armed then arm(running() or MAIN, frames.height() - 2) end
end

local resumes = 0

local function resume(thread)
  resumes = resumes + 1
  frames.resumed[thread] = resumes
  if is_watching and concerns[thread] ~= false and not watch.is_busy then look_into(thread) end
end

-- Gives whether what has been compiled so far may hold the script's code.
---@param script Script
local function apply(script, is_new)
  local code, path = script.code, script.path
  if not code or script.is_data then return false end
  local is_watched, is_wanted, was_interpreted = watch.is_total or wanted[path], wanted[path], interpreted[code.chunk]
  if is_watched and not watched[path] then watch.on_begin(script, is_new) end
  watched[path], script.is_watched, interpreted[code.chunk] = is_watched and script or nil, is_watched, is_wanted
  if not script.halted then code.set_alarm(is_watched and RAISED or alarm) end
  if is_wanted ~= was_interpreted then jit[is_wanted and "off" or "on"](code.chunk, true) end
  for _, group in pairs(is_watched and script.groups or {}) do
    for name, run in pairs(group.runs) do
      if run.fn ~= group.callbacks[name] then run.fn, script.lost_variants = group.callbacks[name], true end
    end
  end
  if script.lost_variants and not is_watched then compiler.eased[script], script.lost_variants = true, nil end
  return is_wanted and not was_interpreted
end

local function install(script, is_new)
  frames.forget_outlines()
  if apply(script, is_new) and not is_new then jit.flush() end
  -- A chunk begins with no guard.
  if is_new and watched[script.path] and not is_armed then arm(running() or MAIN, frames.height() - 1) end
end

hooks.add({ install = install, resume = resume })

---@param paths table<string, true>? nil keeps them
function watch.set(paths, is_total)
  local is_stale = is_total and not watch.is_total
  if is_armed and watch.is_total and not is_total then disarm() end
  wanted, watch.is_total, concerns = paths or wanted, is_total, setmetatable({}, WEAK_KEYS)
  is_watching = is_total or next(wanted) ~= nil
  for _, script in ipairs(calls.scripts) do is_stale = apply(script) or is_stale end
  if is_stale then jit.flush() end
  if is_total and not is_armed then arm(MAIN, 0) end
  if watch.is_busy then slowdown[0] = STOPPED end
end

-- The scripts that are watched, by path.
watch.scripts = watched

-- Calls `work`, in time that is no one's.
function watch.aside(work, ...)
  local was_busy = watch.is_busy
  watch.is_busy, slowdown[0] = true, STOPPED
  local ok, result = pcall(work, ...)
  watch.is_busy, slowdown[0], is_guarded = was_busy, was_busy and STOPPED or is_armed and HOOKED or 0, false
  if not ok then error(result, 0) end
  return result
end

jit.off(true, true)
jit.on(resume) -- Every task calls it.

return watch
