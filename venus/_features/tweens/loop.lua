-- The loop that moves a lane's tracks. Each sink, path and ease has its own copy, so the JIT sees one callee per call.
local write, at, ease, is_table, KEY = ...
local band, ceil, max, min = bit.band, math.ceil, math.max, math.min

-- With this, a frame that falls on the end of a pass shows that end, and not the start of the next.
local ROUNDING = 1e-9

-- Adds to `left` the tracks that are past their end or whose target is stale.
---@param lane Lane
return function(lane, now, left)
  local rows, targets, keys = lane.rows, lane.targets, lane.keys
  for i = 1, lane.count do
    local row, target = rows[i], targets[i]
    local progress = (now - row.start) * row.rate
    if progress < row.passes - ROUNDING and (is_table or target[KEY] ~= 0) then
      local pass = max(ceil(progress - ROUNDING) - 1, 0)
      local backwards = band(pass, row.yoyo)
      local share = ease(backwards + (1 - 2 * backwards) * min(max(progress - pass, 0), 1))
      write(target, is_table and keys[i], at(row, share))
    else
      left[#left + 1] = lane.tracks[i]
    end
  end
end
