-- The sizes of the heap and of the running stack, read from LuaJIT's own structures, since compiled code cannot ask.
-- Where those are not laid out as in a 64-bit build, it asks all the same.
local ffi = require("ffi")

local THREAD, GLOBAL = { global = 16, stack_size = 88 }, { total = 16, searched = 800 }
local words, halves = ffi.cast("int64_t *", 0), ffi.cast("uint32_t *", 0)

local gauges = {}

function gauges.heap_bytes()
  return collectgarbage("count") * 1024
end

-- At least as many as are in use.
function gauges.stack_slots()
  return math.huge
end

local function word(at)
  return (tonumber(words[at / 8]))
end

local function address(value)
  return (tonumber(("%p"):format(value)))
end

-- The place in the global state that names the running thread.
local function find_running(global)
  for at = global, global + GLOBAL.searched, 8 do
    if word(at) == address(coroutine.running()) then return at end
  end
end

local function grown(slots)
  return select("#", unpack({}, 1, slots)) and halves[(address(coroutine.running()) + THREAD.stack_size) / 4]
end

if ffi.abi("gc64") and ffi.abi("le") then
  local global = word(address(coroutine.create(print)) + THREAD.global)
  local total, running = ffi.cast("int64_t *", global + GLOBAL.total), coroutine.wrap(find_running)(global)
  if math.abs(tonumber(total[0]) - gauges.heap_bytes()) < 4096 then
    function gauges.heap_bytes()
      return (tonumber(total[0]))
    end
  end
  local before, after = coroutine.wrap(grown)(0), coroutine.wrap(grown)(1000)
  if running and before < 1000 and after > 1000 and after < 5000 then
    local thread = ffi.cast("uint32_t **", running)
    function gauges.stack_slots()
      return thread[0][THREAD.stack_size / 4]
    end
  end
end

return gauges
