-- The scripts' calls that are under way, and their variables.
local blame = require("venus.base.blame")
local funcinfo = require("jit.util").funcinfo
local internals = require("venus.code.internals")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local find, getinfo, running = string.find, debug.getinfo, coroutine.running -- LuaJIT's own `find` never polls.

---@class CallFrame
---@field thread thread|table
---@field depth integer from the bottom of its thread's stack, where the debugger's own calls change nothing
---@field fn function
---@field file string
---@field line integer
---@field name string? set if the call has ended, and only its place and its globals are left
---@field names string[]? of its locals, where LuaJIT cannot tell them

-- What `_tools/debug/statements.py` knows of a function.
---@class Outline
---@field path string
---@field name string
---@field entry integer the line of its first guard
---@field starts table<integer, integer> by line, where that statement starts; negative if only its guard shows it
---@field breakpoints table<integer, Breakpoint[]> by line

local frames = {
  MAIN = {},
  -- By coroutine, a number that rises with each resume.
  ---@type table<thread, integer>
  resumed = setmetatable({}, { __mode = "k" }),
}

local plans, outlines, paths = {}, setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

function frames.forget_outlines()
  plans, outlines = {}, setmetatable({}, { __mode = "k" })
end

-- Gives nil unless the function is of one of the scripts.
---@param scripts table<string, Script> by path
---@return Outline?
function frames.outline(fn, scripts)
  if paths[fn] == nil then paths[fn] = blame.script_file(getinfo(fn, "S")) end
  local script = scripts[paths[fn]]
  if not script then return nil end
  if not outlines[fn] then
    local path, info = script.path, getinfo(fn, "S")
    -- What `_vm/guards.py` wraps a script in has its name too.
    if fn == script.code.set_alarm or info.what == "main" and not (script.code.method or script.code.guard) then
      return nil
    end
    plans[path] = plans[path] or wire.decode(python.ask("debug_plan", path, script.code.digest))
    local plan = plans[path]
    local outline = plan.functions[info.linedefined .. ":" .. info.lastlinedefined] or plan.chunk
    outlines[fn], outline.path, outline.breakpoints = outline, path, plan.breakpoints
  end
  return outlines[fn]
end

local function is_running(thread)
  return thread == (running() or frames.MAIN)
end

-- The level of the outermost call on a thread, or else on the running one as the caller counts them.
function frames.height(thread)
  local low, high = 0, 16
  while thread and getinfo(thread, high, "") or not thread and getinfo(high + 1, "") do low, high = high, 2 * high end
  while high - low > 1 do
    local middle = math.floor((low + high) / 2)
    local is_there = thread and getinfo(thread, middle, "") or not thread and getinfo(middle + 1, "")
    if is_there then low = middle else high = middle end
  end
  return low
end

-- Calls a function of `debug` for a level of a thread's stack, which is counted from the bottom.
local function at_depth(fn, thread, depth, ...)
  local first, second
  if is_running(thread) then
    first, second = fn(frames.height() - depth + 1, ...)
  else
    first, second = fn(thread, frames.height(thread) - depth + 1, ...)
  end
  return first, second
end

-- Those of scripts, innermost first.
---@return CallFrame[]
function frames.of_thread(thread)
  local list, own = {}, is_running(thread)
  local height = frames.height(not own and thread or nil)
  for level = own and 1 or 0, height do
    local info = own and getinfo(level, "Slf") or getinfo(thread, level, "Slf")
    local file = info and blame.script_file(info)
    if file then
      local line = info.currentline > 0 and info.currentline or info.linedefined
      list[#list + 1] = { thread = thread, depth = height - level + 1, fn = info.func, file = file, line = line }
    end
  end
  return list
end

-- The coroutine whose error a thread is passing on, as `coroutine.wrap` does. One that has failed keeps its stack.
---@return thread?, any
local function failed_inside(thread)
  local height = frames.height(not is_running(thread) and thread or nil)
  for depth = height + (is_running(thread) and 0 or 1), 1, -1 do
    local info = at_depth(getinfo, thread, depth, "Sf")
    if blame.script_file(info) or info.func == blame.boundary then return end
    if info.source == "=[venus] stdlib.coroutine" then
      local _, inner = at_depth(debug.getlocal, thread, depth, 1)
      local _, value = at_depth(debug.getlocal, thread, depth, -1)
      local has_failed = type(inner) == "thread" and coroutine.status(inner) == "dead" and getinfo(inner, 0, "")
      return has_failed and value ~= "cannot resume dead coroutine" and inner or nil, value
    end
  end
end

-- A failed coroutine forgets the instruction that failed. The message has its line, which tells what was in scope.
---@param frame CallFrame
local function recall(frame, message)
  local line = type(message) == "string" and tonumber((select(3, find(message, ":(%d+):"))))
  local proto, first, last = funcinfo(frame.fn).proto, nil, nil
  for pc = 1, funcinfo(proto).bytecodes - 1 do
    if funcinfo(proto, pc).currentline == line then first, last = first or pc, pc end
  end
  if not first then return end
  frame.line, frame.names = line, {}
  for _, each in ipairs(internals.variables(proto)) do
    if each.first <= first and last < each.after then frame.names[#frame.names + 1] = each.name end
  end
end

-- Those of every thread that is under way, innermost first. Call it on the main one, as Python's questions are.
---@param innermost thread? it seems dead while it handles an error
---@param is_error boolean?
---@return CallFrame[]
function frames.all(innermost, is_error)
  local all, threads, resumed = {}, {}, frames.resumed
  for thread in pairs(resumed) do
    if thread == innermost or coroutine.status(thread) == "normal" then threads[#threads + 1] = thread end
  end
  table.sort(threads, function(a, b) return resumed[a] > resumed[b] end)
  threads[#threads + 1] = running() or frames.MAIN
  local message = nil
  while is_error do
    local failed, value = failed_inside(threads[1])
    if not failed then break end
    table.insert(threads, 1, failed)
    message = value
  end
  for _, thread in ipairs(threads) do
    local list = frames.of_thread(thread)
    table.move(list, 1, #list, #all + 1, all)
  end
  local top = message and getinfo(threads[1], 0, "Sl")
  if top and blame.script_file(top) and top.currentline <= 0 then recall(all[1], message) end
  return all
end

-- Stand-ins for the calls that a stack overflow has ended.
---@param places Place[]
---@return CallFrame[]
function frames.ended(places, script)
  local list, thread, fn = {}, coroutine.create(type), setfenv(loadstring(""), script.env)
  for i, place in ipairs(places) do
    list[i] = { thread = thread, depth = 0, fn = fn, file = place.file, line = place.line or 1 }
    list[i].name = place.name or "function"
  end
  return list
end

local function is_the_scripts(name)
  return not (find(name, "^%(") or find(name, "^_guard%d+_") or name == "")
end

-- Each has a `name`, a `value` and an `index`. Of several with one name, only the last is in scope.
local function variables(get)
  local list, places = {}, {}
  for index = 1, math.huge do
    local name, value = get(index)
    if not name then return list end
    if is_the_scripts(name) then
      places[name] = places[name] or #list + 1
      list[places[name]] = { name = name, value = value, index = index }
    end
  end
end

---@param frame CallFrame
function frames.locals(frame)
  if frame.name then return {} end
  return (variables(function(index)
    local name, value = at_depth(debug.getlocal, frame.thread, frame.depth, index)
    if frame.names then name = frame.names[index] end
    return name, value
  end))
end

---@param frame CallFrame
function frames.upvalues(frame)
  return (variables(function(index) return debug.getupvalue(frame.fn, index) end))
end

---@param frame CallFrame
function frames.varargs(frame)
  local values = { n = 0 }
  while not frame.name do
    local name, value = at_depth(debug.getlocal, frame.thread, frame.depth, -values.n - 1)
    if not name then break end
    values.n = values.n + 1
    values[values.n] = value
  end
  return values
end

---@param frame CallFrame
function frames.set_local(frame, index, value)
  at_depth(debug.setlocal, frame.thread, frame.depth, index, value)
end

jit.off(true, true)

return frames
