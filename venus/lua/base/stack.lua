-- The callbacks that are running, inside one another. Blame, depth and the watchdog all read this.
local ffi = require("ffi")
local config = require("venus.config")
local meter = require("venus.base.meter")

local cells = config.status
local status = ffi.cast("int32_t *", cells.address)
local DEPTH, PHASE, SPONSOR, IN_HOST, ASKER = cells.depth, cells.phase, cells.sponsor, cells.in_host, cells.asker
local HAS_MODS, meter_start, meter_resume = meter.IS_ON, meter.start, meter.resume

---@class Frame
---@field script Script
---@field callback string? nil for a chunk
---@field fn function the script's function
---@field instance Instance? nil while a dispatch loop runs; its cursor then says which
---@field cells ffi.cdata* what the watchdog samples: a serial number, the cursor, the script's id and account
---@field run Leg? the one that such a loop has got to
---@field members (Instance|{ instance: Instance })[]? what that cursor counts
---@field nesting integer
---@field in_coroutine boolean whether a coroutine set it off
---@field task Service|false the task that it is a stretch of
---@field stopped Place[]? where a guard first stopped it
---@field cut Cut|false set if it is to stop, though its script is not at fault
---@field chooser Script|false the mod's script that chose its latest call to Python
---@field asker integer the account that that call is on

local stack = {
  ---@type Frame[]
  frames = {},
  depth = 0,
  -- Frames, and all else that counts towards the depth limit.
  nesting = 0,
  -- What `nesting` was when the running coroutine was resumed. It may yield only from that level.
  -- A task's is the level of its frame.
  floor = -1,
  -- Set while Python has an exception to raise, such as Ctrl-C, and all Lua is to unwind.
  aborting = false,
}

-- Every key is there from the start. Adding one could move the others, and compiled loops count on where they lie.
for level = 1, config.limits.depth + 1 do
  stack.frames[level] = {
    cells = status + cells.levels + 4 * (level - 1), script = false, callback = false, fn = false, instance = false,
    run = false, members = false, nesting = 0, in_coroutine = false, stopped = false, task = false,
    cut = false, chooser = false, asker = 0, level = level,
  }
end

local serial = 0

-- Has a frame run another script's functions from now on.
---@param frame Frame
local function assign(frame, script)
  frame.script, frame.cells[2] = script, script.id
  if HAS_MODS then
    frame.cells[3] = script.account
    meter_start(frame.level, script)
  end
end

stack.assign = assign

---@return Frame
function stack.push(script, callback, fn, instance)
  local depth = stack.depth + 1
  local frame = stack.frames[depth]
  frame.callback, frame.fn, frame.instance, frame.stopped, frame.cut = callback, fn, instance, nil, false
  serial = bit.tobit(serial + 1)
  frame.cells[0] = serial
  assign(frame, script)
  status[DEPTH], stack.depth = depth, depth
  stack.nesting = stack.nesting + 1
  frame.nesting, frame.members, frame.in_coroutine, frame.task = stack.nesting, nil, stack.floor >= 0, false
  return frame
end

function stack.restore(depth, nesting, floor)
  status[DEPTH], stack.depth, stack.nesting, stack.floor = depth, depth, nesting, floor
  if HAS_MODS then meter_resume(depth) end
end

---@return Frame?
function stack.top()
  return stack.frames[stack.depth]
end

-- The behavior whose function runs in a frame. A chunk has none.
---@return Instance?
function stack.instance_of(frame)
  local member = frame.members and frame.members[frame.cells[1]]
  return member and (member.instance or member) or frame.instance
end

function stack.running_instance()
  return (stack.instance_of(stack.top()))
end

function stack.begin_phase()
  status[PHASE], status[SPONSOR], status[IN_HOST] = status[PHASE] + 1, 0, 0
end

function stack.phase()
  return status[PHASE]
end

-- Charges the engine's own time in the rest of this phase to a script, or to none.
function stack.sponsor(script)
  status[SPONSOR] = script and script.id or 0
end

-- Real time counts while the running callback waits for the host's own code. Gives what `leave_host` takes.
function stack.enter_host()
  local outer = status[IN_HOST]
  status[IN_HOST] = stack.depth
  return outer
end

function stack.is_in_host()
  return status[IN_HOST] == stack.depth
end

function stack.leave_host(outer)
  status[IN_HOST] = outer
end

-- Tells Python whose account its next request is on.
function stack.set_asker(account)
  status[ASKER] = account
end

return stack
