-- The Time class.
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local clock = require("venus.base.clock")
local config = require("venus.config")
local expect = require("venus.base.expect")

local FIXED_DELTA, FASTEST = config.fixed_dt, config.fastest

local pace = clock.pace

---The game's clock.
---@class Time
local Time = {}

---Seconds of game time since the world began, this frame included. In a fixed step, the time at the end of that step.
---@return number
function Time.Time()
  return clock.time
end

---The length of this frame in seconds or, in a fixed step, of that step.
---@return number
function Time.DeltaTime()
  return clock.delta
end

---The length of a fixed step in seconds.
---@return number
function Time.FixedDeltaTime()
  return FIXED_DELTA
end

---0 while the first scene loads, and 1 in the first frame.
---@return integer
function Time.FrameCount()
  return clock.frame
end

---Seconds since the world began, whatever the time scale and through any pause.
---@return number
function Time.RealTime()
  return clock.real_time
end

---The length of this frame in real seconds.
---@return number
function Time.RealDeltaTime()
  return clock.real_delta
end

---Sets how fast game time runs, from the next frame. At 0, `Update` still runs, with a zero delta.
---@param scale number from 0 to 100
function Time.SetTimeScale(scale)
  expect.finite(1, scale)
  if scale < 0 or scale > FASTEST then
    blame.raise(("argument 1 must be from 0 to %d, got %s"):format(FASTEST, scale))
  end
  if not pace.is_led then pace.scale = scale end
end

---How fast game time runs; 1 at first.
---@return number
function Time.GetTimeScale()
  return pace.scale
end

---Stops the 3D world after the running phase, or starts it again with the next frame. The UI goes on.
---@param paused boolean
function Time.SetPaused(paused)
  expect.boolean(1, paused)
  if not pace.is_led then pace.paused = paused end
end

---Whether the 3D world is paused.
---@return boolean
function Time.IsPaused()
  return pace.paused
end

classes.publish({ name = "Time", statics = Time })
