-- Tells Python of each place where the game may have to stop, and takes its orders.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local evaluation = require("venus.tools.debugger.evaluation")
local format = require("venus.features.debug.format")
local frames = require("venus.tools.debugger.frames")
local hooks = require("venus.base.hooks")
local messages = require("venus.base.messages")
local positions = require("venus.tools.debugger.positions")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local stepping = require("venus.tools.debugger.stepping")
local variables = require("venus.tools.debugger.variables")
local watch = require("venus.tools.debugger.watch")
local wire = require("venus.base.wire")

local find, COUNTER, LOGGED_BYTES = string.find, ffi.typeof("double *"), 2 ^ 12
-- A step back from a stack overflow leads to no deeper a call than this, where there is room to look around.
local SHALLOW = 50

---@class Breakpoint
---@field id integer
---@field counter integer the address of its count of hits, which Python turns back
---@field first integer it is for the hits from this one to `last` that are a multiple of `every`
---@field last integer
---@field every integer
---@field condition string?
---@field parts string[]? of its log message: text and expressions in turn
---@field compiled table<string, function>?
---@field runaways table<string, string>? the expressions that a limit has ended, which are not tried again

local control = {}

local stops_at_errors, stopped = false, {}
-- The latest visit's position, and the one before it; and where the game is, which may be at an error.
local latest, second, here = nil, nil, nil
local innermost, last_error = nil, nil
-- The position of the latest shallow visit; and, while it is at a stack overflow, what is known of the calls.
local shallow, overflowed = nil, nil

local function tell(news)
  innermost = coroutine.running()
  python.ask("debug_reach", wire.encode(news))
end

local function is_true(value)
  return not not value
end

local function as_text(value)
  return type(value) == "string" and value:sub(1, LOGGED_BYTES) or format.text(value, nil, LOGGED_BYTES, math.huge)
end

---@param breakpoint Breakpoint
local function evaluate(breakpoint, text, frame, use)
  breakpoint.compiled, breakpoint.runaways = breakpoint.compiled or {}, breakpoint.runaways or {}
  if breakpoint.runaways[text] then return false, breakpoint.runaways[text] end
  local ok, result, is_halted = evaluation.run(text, frame, use, breakpoint.compiled)
  if is_halted then breakpoint.runaways[text] = result end
  return ok, result
end

-- Gives nil unless its condition fails, or holds and the hit is one that it is for.
---@param breakpoint Breakpoint
local function hit(breakpoint, frame)
  if breakpoint.condition then
    local ok, result = evaluate(breakpoint, breakpoint.condition, frame, is_true)
    if not ok then return { id = breakpoint.id, failure = result } end
    if not result then return nil end
  end
  local counter = ffi.cast(COUNTER, breakpoint.counter)
  local hits = counter[0] + 1
  counter[0] = hits
  if hits < breakpoint.first or hits > breakpoint.last or hits % breakpoint.every ~= 0 then return nil end
  local texts = {}
  for i, part in ipairs(breakpoint.parts or {}) do
    local ok, text = true, part
    if i % 2 == 0 then ok, text = evaluate(breakpoint, part, frame, as_text) end
    texts[i] = ok and text or "<" .. text .. ">"
  end
  return { id = breakpoint.id, text = table.concat(texts) }
end

local function examine(news, breakpoints, frame)
  for _, breakpoint in ipairs(breakpoints or {}) do
    local found = hit(breakpoint, frame)
    if found then
      news.hits = news.hits or {}
      news.hits[#news.hits + 1] = found
    end
  end
  if news.hits or news.marks or news.is_step then tell(news) end
end

function watch.on_visit(visit, outline, thread, depth)
  if not positions.refresh() then return end
  local position, marks = positions.next(outline.path)
  visit.position, latest, second, here = position, position, latest, position
  if depth <= SHALLOW then shallow = position end
  local breakpoints = outline.breakpoints[visit.line]
  local is_step = stepping.chain and stepping.ends_at(visit, thread, depth)
  if breakpoints or marks or is_step then
    local frame = { thread = thread, depth = depth, fn = visit.fn }
    watch.aside(examine, { position = position, marks = marks, is_step = is_step }, breakpoints, frame)
  end
end

-- A module's chunk has a handler of its own, though its error goes on to whatever required it.
local function is_caught_further_out()
  for level = 4, math.huge do
    local info, caller = debug.getinfo(level, "f"), debug.getinfo(level + 1, "S")
    if not caller or info.func == blame.boundary then return false end
    if (info.func == pcall or info.func == xpcall) and caller.source == "=[venus] stdlib.base" then return true end
  end
end

local function is_overflow(value)
  return type(value) == "string" and find(value, "stack overflow$")
end

local function reach_error(value)
  local is_text = type(value) == "string"
  if watch.is_busy or stack.aborting then return end
  if not positions.refresh() or stack.top().script.trial or is_caught_further_out() then return end
  -- `require` passes a module's error on, which is no news.
  local was = last_error
  last_error = is_text and value or nil
  if was and is_text and find(value, "require: ", 1, true) and value:sub(-#was) == was then return end
  local position, marks = positions.next(positions.ERRORS)
  here = position
  if not (stops_at_errors or marks) then return end
  watch.aside(function()
    local message = is_text and messages.tidy(value):sub(1, LOGGED_BYTES) or select(2, evaluation.protect(function()
      return as_text(value)
    end))
    tell({ position = position, marks = marks, error = message })
  end)
end

-- A full stack has no room for a stop, so that waits until it has unwound.
local function fault(value)
  if not is_overflow(value) then reach_error(value) end
end

local function unwound(value, places, script)
  if watch.is_busy or not is_overflow(value) then return end
  overflowed = frames.ended(places, script)
  reach_error(value)
  overflowed = nil
end

local function poll()
  if watch.is_busy or not positions.refresh() then return end
  innermost = coroutine.running()
  watch.aside(python.ask, "debug_poll")
end

hooks.add({ fault = fault, unwound = unwound, poll = poll })

control.connect, control.carried = positions.connect, positions.carried

-- Between turns, or with no `marks` in the middle of one.
---@param plan { paths: string[], errors: boolean, is_total: boolean, is_step: boolean, marks: Position[]? }
function control.follow(plan)
  local paths, is_total = {}, plan.is_total
  for _, path in ipairs(plan.paths) do paths[path] = true end
  if not plan.is_step then
    stepping.finish()
  elseif not stepping.chain then
    stepping.begin("in", {})
  end
  if plan.marks then
    local waits_in = stepping.chain and stepping.waits_in()
    for _, path in ipairs(waits_in or {}) do paths[path] = true end
    is_total = is_total or plan.marks[1] ~= nil or stepping.chain and not waits_in
    if not (is_total and watch.is_total) then latest, shallow = nil, nil end
  end
  positions.refresh()
  stops_at_errors = plan.errors
  watch.set(paths, is_total or not plan.marks and watch.is_total)
  if plan.marks then positions.set_marks(plan.marks) end
end

control.forget_breakpoints = frames.forget_outlines

-- Where a step back leads: to the statement before in the same call, else to the call's own, else to whatever ran last.
-- If that was not seen, it gives the next best and what a replay would have to watch: the "stack" or "all".
local function before(visits)
  if overflowed then return positions.is_whole() and shallow or nil, not positions.is_whole() and "all" or nil end
  local own, caller = visits[1] or { earlier = false }, visits[2]
  -- Else it is at an error, in a statement that has run others. Its own start then shows something new.
  local is_at_start = own.position == latest
  local last = positions.is_whole() and (is_at_start and second or not is_at_start and latest) or nil
  if own.earlier then return own.earlier end
  if own.earlier == nil then return last, "stack" end
  if own.position and not is_at_start then return own.position end
  if caller then return caller.position or last, not caller.position and "stack" or nil end
  return last, not last and "all" or nil
end

-- The rest of the turn is watched in full, so that any step can be taken and found again.
function control.stop(is_in_script)
  stepping.finish()
  stopped = is_in_script and (overflowed or frames.all(innermost, here ~= latest)) or {}
  variables.reset(stopped)
  if not is_in_script then return { frames = {} } end
  positions.anchor_at(here)
  watch.set(nil, true)
  local listed, visits, top = {}, {}, stack.top()
  for i, frame in ipairs(stopped) do
    local outline = frames.outline(frame.fn, watch.scripts)
    visits[i] = watch.resume_frame(frame) or { earlier = false }
    local line = i == 1 and here == latest and visits[i].line or frame.line
    listed[i] = { name = frame.name or outline and outline.name or "function", file = frame.file, line = line }
  end
  local instance, position, unseen = stack.instance_of(top), before(visits)
  return {
    frames = listed, before = position, unseen = unseen, callback = top.callback,
    object = instance and python.ask("path", instance.slot),
  }
end

function control.latest()
  return latest
end

---@param kind "in"|"over"|"out"?
function control.resume(kind)
  local visit = stopped[1] and watch.resume_frame(stopped[1])
  if kind then stepping.begin(kind, overflowed and {} or stopped, visit and visit.line) end
  stopped = {}
  variables.reset(stopped)
end

-- For a pause in a long callback, or a breakpoint that is set during one.
function control.catch_up()
  watch.set(nil, true)
  for _, frame in ipairs(frames.all(innermost)) do watch.resume_frame(frame) end
end

jit.off(true, true)

return control
