local classes = require("venus.classes")
local clock = require("venus.clock")
local config = require("venus.config")

local FIXED_DELTA = config.fixed_dt

---@class Time
local Time = {}

---Seconds since the world began, this frame included. In a fixed step, the time at the end of that step.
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

classes.publish({ name = "Time", statics = Time })
