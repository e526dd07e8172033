-- Decides where a step ends. It follows the calls that were under way, so it stays in a task across a wait.
local frames = require("venus.tools.debugger.frames")
local stack = require("venus.base.stack")
local watch = require("venus.tools.debugger.watch")

local MAIN, getinfo, status = frames.MAIN, debug.getinfo, coroutine.status

local stepping = {
  -- The calls, innermost first, in the first of which that has not ended the step does.
  ---@type CallFrame[]|false
  chain = false,
}

local is_inward, task, first_line = false, nil, nil

local function status_of(thread)
  return thread == MAIN and "running" or status(thread)
end

-- `level` is that of the line's function, as the caller counts.
local function drop_ended(thread, level)
  local chain = stepping.chain
  while chain[1] and (chain[1].thread == thread and not getinfo(level + chain[1].depth, "")
    or status_of(chain[1].thread) == "dead") do
    table.remove(chain, 1)
    first_line = nil
  end
end

local function on_other(thread)
  drop_ended(thread, 3)
end

function stepping.finish()
  stepping.chain, watch.on_other = false, false
end

---@param kind "in"|"over"|"out"
---@param stopped CallFrame[]
---@param line integer? that of the statement that it begins at
function stepping.begin(kind, stopped, line)
  local top = stack.top()
  stepping.chain, watch.on_other = table.move(stopped, kind == "out" and 2 or 1, #stopped, 1, {}), on_other
  is_inward, task, first_line = kind == "in", top and top.task and top.task.thread, kind == "over" and line or nil
end

-- Between frames. Gives the paths of the scripts that it waits in, or nil if it ends at the next line of any.
---@return string[]?
function stepping.waits_in()
  local waiting, paths = {}, {}
  for _, frame in ipairs(stepping.chain) do
    if status_of(frame.thread) == "suspended" then waiting[#waiting + 1], paths[#paths + 1] = frame, frame.file end
  end
  stepping.chain = waiting
  return paths[1] and paths
end

---@param visit Visit
function stepping.ends_at(visit, thread, depth)
  if is_inward then return not (task and status(task) == "suspended") end
  local chain = stepping.chain
  while chain[1] do
    local frame = chain[1]
    if frame.thread == thread and depth == frame.depth and visit.fn == frame.fn then
      return visit.line ~= first_line -- A loop on one line is stepped over whole.
    end
    if frame.thread == thread and depth > frame.depth then return false end
    if frame.thread ~= thread and status_of(frame.thread) ~= "dead" then return false end
    table.remove(chain, 1)
    first_line = nil
  end
  return true
end

jit.off(true, true)

return stepping
