-- The time as scripts see it. Python owns it, and publishes it with each phase. Either side sets the pace.
local ffi = require("ffi")
local config = require("venus.config")

return {
  frame = 0, time = 0, delta = 0, real_time = 0, real_delta = 0,
  pace = ffi.cast("struct { double scale; bool paused, is_led; } *", config.pace),
}
