-- Collects garbage after each phase, in proportion to what the phase made, so that frames take even time.
-- Left to itself, LuaJIT rests and then sweeps eight objects for each new one. It still steps in if the heap
-- doubles within a phase.
local new_table = require("table.new")
local config = require("venus.config")

local collectgarbage, max = collectgarbage, math.max

-- All in kilobytes. A slice marks about that much, or sweeps a hundred objects for each kilobyte.
local SLICE, LIMIT = 8, config.limits.memory * 1024
-- A sweep frees this many times what was made.
local LEAD = 1.5

local collector = {}

local paid_up_to, sweeping = collectgarbage("count"), false

local function work(used)
  -- The nearer the limit, the less garbage there is room for.
  local debt = (used - paid_up_to) * (1 + 8 * used / LIMIT)
  local step_size = collectgarbage("setstepmul", 100 * SLICE)
  repeat
    local before, finished = used, collectgarbage("step")
    used = collectgarbage("count")
    sweeping = not finished and (sweeping or used < before)
    debt = debt - max(SLICE, (before - used) / LEAD)
  until finished or debt <= 0
  collectgarbage("setstepmul", step_size)
  collectgarbage("restart", -1)
  -- A request this large makes glibc merge the small blocks just freed. New objects then lie in order, and not
  -- all over the heap, which halves the cost of making and sweeping them.
  if sweeping then new_table(200, 0) end
  paid_up_to = used
end

jit.off(work)

function collector.keep_pace()
  local used = collectgarbage("count")
  if used > paid_up_to + SLICE then work(used) elseif used < paid_up_to then paid_up_to = used end
end

return collector
