-- The input of each player, for the objects that are theirs. `seats.py` keeps it.
local ffi = require("ffi")
local shared = require("venus.config").features.input
local stack = require("venus.base.stack")
local store = require("venus.base.store")

local TEXT = ffi.typeof("const struct { const char *bytes; int32_t length; } *")

local switches = ffi.cast("struct { bool stepping, cursor_locked, seated; } *", shared.switches)
local seats = { switches = switches }

-- By player. Seat 0 stands for all who have none.
local all = {}

function seats.view(addresses)
  return {
    flags = ffi.cast("const uint8_t *", addresses.flags),
    values = ffi.cast("const double *", addresses.values),
    text = ffi.cast(TEXT, addresses.text),
    pressed = ffi.cast("const int32_t *", addresses.pressed),
    moved = ffi.cast("const double *", addresses.moved or 0),
  }
end

-- With no `step`, the seat goes.
function seats.set(player, step, frame, is_here)
  all[player] = step and { step = seats.view(step), frame = seats.view(frame), is_here = is_here }
end

-- What the running behavior gets to see, unless that is this machine's own input.
function seats.readings()
  local instance = stack.depth > 0 and stack.running_instance()
  local player = instance and store.player[instance.slot] or 0
  if player == 0 then return false end
  local seat = all[player] or all[0]
  if seat.is_here and instance.group.script.run_on == "client" then return false end
  return switches.stepping and seat.step or seat.frame
end

return seats
