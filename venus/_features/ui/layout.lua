-- Works out where each UI object is on the screen, from its keys. `boxes.py` says what a row holds.
local columns = require("venus.base.columns")
local config = require("venus.config").features.ui
local store = require("venus.base.store")

local abs, ceil, cos, huge, max, min, sin = math.abs, math.ceil, math.cos, math.huge, math.max, math.min, math.sin
local shared, SHARES, FILL = columns.named(config.box), { unpack(config.shares) }, #config.shares
SHARES[FILL + 1] = { 0, 0 }
-- Scales multiply down the tree, and would reach infinity.
local LARGEST_SCALE = 1e6
-- Pixels by which a text or a widget may overflow its rectangle, and still be drawn from outside a scroll's view.
local OVERHANG = 100
local LOST, RADIANS = config.lost, math.pi / 180

local layout = { shared = shared }

local function put(four, a, b, c, d)
  four[0], four[1], four[2], four[3] = a, b, c, d
end

-- Gives the vector turned clockwise, since +y is down.
local function turn(x, y, degrees)
  local c, s = cos(degrees * RADIANS), sin(degrees * RADIANS)
  return x * c - y * s, x * s + y * c
end

-- Gives the point of the parent's box that is drawn where a follower's target is seen.
local function followed(box, parent)
  local rect, x, y = parent.rect, box.cell[0], box.cell[1]
  if parent.is_turned ~= 0 then
    local bounds = parent.bounds
    x, y = turn(x - bounds[0] - bounds[2] / 2, y - bounds[1] - bounds[3] / 2, -parent.total_rotation)
    x, y = x + rect[0] + rect[2] / 2, y + rect[1] + rect[3] / 2
  end
  local scale = max(parent.total_scale, 1 / LARGEST_SCALE)
  return (x - rect[0]) / scale + parent.scroll[0], (y - rect[1]) / scale + parent.scroll[1]
end

local function place_rect(box, parent)
  local left, top, width, height = box.position[0], box.position[1], box.size[0], box.size[1]
  local wide, high = parent.room[0], parent.room[1]
  local margin = box.margin
  if box.is_solved ~= 0 then
    width, height = box.solved[0], box.solved[1]
  elseif box.is_stacked == 0 and box.anchor == FILL then
    width, height = wide, high
  end
  if box.follows ~= 0 then
    local x, y = followed(box, parent)
    left, top = x - width / 2 + left, y - height / 2 + top
  elseif box.is_stacked ~= 0 then
    left, top = box.cell[0], box.cell[1]
  else
    local share = SHARES[box.anchor + 1]
    left = share[1] * (wide - width - margin[0] - margin[2]) + margin[0] + left
    top = share[2] * (high - height - margin[1] - margin[3]) + margin[1] + top
  end
  local outer, inset = parent.total_scale, (1 - box.scale) / 2
  local scale = min(outer * box.scale, LARGEST_SCALE)
  box.room[0], box.room[1], box.corner[0], box.corner[1], box.total_scale = width, height, left, top, scale
  left, top = left - parent.scroll[0], top - parent.scroll[1]
  put(box.rect, parent.rect[0] + outer * (left + width * inset), parent.rect[1] + outer * (top + height * inset),
    width * scale, height * scale)
end

local function place_bounds(box, parent)
  local rect = box.rect
  local x, y = rect[0] + rect[2] / 2, rect[1] + rect[3] / 2
  if parent.is_turned ~= 0 then
    local above, bounds = parent.rect, parent.bounds
    x, y = turn(x - above[0] - above[2] / 2, y - above[1] - above[3] / 2, parent.total_rotation)
    x, y = x + bounds[0] + bounds[2] / 2, y + bounds[1] + bounds[3] / 2
  end
  local c, s = turn(1, 0, box.total_rotation)
  local width, height = abs(c) * rect[2] + abs(s) * rect[3], abs(s) * rect[2] + abs(c) * rect[3]
  put(box.bounds, x - width / 2, y - height / 2, width, height)
end

local function place_for_pointers(box, rect, window)
  local area, is_closed = box.area, box.blocks_pointer == 0 or box.is_hidden ~= 0
  put(area, max(rect[0], window[0]), max(rect[1], window[1]), min(rect[0] + rect[2], window[2]),
    min(rect[1] + rect[3], window[3]))
  if is_closed then put(area, huge, huge, -huge, -huge) end
  if box.clip + box.is_scrolled ~= 0 or is_closed then
    put(box.window, area[0], area[1], area[2], area[3])
  else
    put(box.window, window[0], window[1], window[2], window[3])
  end
end

local function clip(box, parent)
  local a, clips = parent.clipped_to, max(parent.clip, parent.is_scrolled)
  box.is_clipped = max(parent.is_clipped, clips)
  if clips == 0 then
    put(box.clipped_to, a[0], a[1], a[2], a[3])
    return
  end
  local b = parent.is_turned ~= 0 and parent.bounds or parent.rect
  if parent.is_clipped == 0 then
    put(box.clipped_to, b[0], b[1], b[2], b[3])
  else
    local left, top = max(a[0], b[0]), max(a[1], b[1])
    local right, bottom = min(a[0] + a[2], b[0] + b[2]), min(a[1] + a[3], b[1] + b[3])
    put(box.clipped_to, left, top, max(right - left, 0), max(bottom - top, 0))
  end
end

-- Gives 1 or 0 without a branch, which would go either way along a list.
local function is_far_outside(rect, view, scale)
  local gap = max(view[0] - rect[0] - rect[2], rect[0] - view[0] - view[2], view[1] - rect[1] - rect[3],
    rect[1] - view[1] - view[3])
  return (min(max(ceil(gap - OVERHANG * scale), 0), 1))
end

local function place(row)
  local box = shared.rows[row]
  local parent, outline = shared.rows[box.parent], box.rect
  place_rect(box, parent)
  box.total_rotation = parent.total_rotation + box.rotation
  box.is_turned = max(parent.is_turned, min(ceil(abs(box.rotation)), 1))
  if box.is_turned ~= 0 then
    place_bounds(box, parent)
    outline = box.bounds
  end
  box.is_hidden = max(parent.is_hidden, box.follows == LOST and 1 or 0)
  place_for_pointers(box, outline, parent.window)
  clip(box, parent)
  box.is_in_scroll = max(parent.is_in_scroll, parent.is_scrolled)
  box.is_culled = box.is_in_scroll ~= 0 and is_far_outside(outline, box.clipped_to, box.total_scale) or 0
  box.total_opacity = parent.total_opacity * box.opacity * (1 - box.is_hidden)
  box.is_due, shared.stamps[row] = 0, store.epoch
end

local function place_below(root)
  local rows, row = shared.rows, shared.rows[root].first
  while row ~= 0 do
    place(row)
    local following = rows[row].first
    while following == 0 and row ~= root do following, row = rows[row].next, rows[row].parent end
    row = following
  end
end

local function highest_due(row, found, ...)
  if row == 0 then return found end
  return highest_due(shared.rows[row].parent, shared.rows[row].is_due ~= 0 and row or found)
end

-- Has an object, and all below it, placed anew.
function layout.mark(row)
  local box, screen = shared.rows[row], shared.rows[0]
  if box.is_due == 0 then box.is_due, box.next_due, screen.next_due = 1, screen.next_due, row end
end

-- For a new opacity, which moves nothing.
function layout.fade(row)
  local box = shared.rows[row]
  if box.first ~= 0 then return layout.mark(row) end
  box.total_opacity = shared.rows[box.parent].total_opacity * box.opacity * (1 - box.is_hidden)
  shared.stamps[row], shared.latest = store.epoch, store.epoch
end

local function place_next(screen)
  local row = screen.next_due
  local root = shared.rows[row].is_due ~= 0 and highest_due(row, 0)
  if root then
    place(root)
    if shared.rows[root].first ~= 0 then place_below(root) end
  end
  screen.next_due, screen.passes, shared.latest = shared.rows[row].next_due, screen.passes + 1, store.epoch
end

local function place_rest(screen)
  while screen.next_due ~= 0 do place_next(screen) end
end

-- A loop would end the trace of a script that sets a key and then reads the rectangle, so the first needs none.
function layout.lay_out()
  local screen = shared.rows[0]
  if screen.next_due ~= 0 then place_next(screen) end
  if screen.next_due ~= 0 then place_rest(screen) end
end

local function has_moved(rect, reported)
  local a, b, c, d = rect[0] - reported[0], rect[1] - reported[1], rect[2] - reported[2], rect[3] - reported[3]
  return math.sqrt(a * a + b * b + c * c + d * d) > config.least_move
end

local reported_passes = -1

-- Stamps each object whose rectangle is not what it was at the last call, and slot 0 if there is any.
function layout.report(since, count)
  layout.lay_out()
  if shared.rows[0].passes == reported_passes then return end
  reported_passes = shared.rows[0].passes
  for row = 1, count - 1 do
    if shared.stamps[row] >= since then
      local box = shared.rows[row]
      local rect = box.rect
      if box.is_reported == 0 or has_moved(rect, box.reported) then
        if box.is_reported ~= 0 then store.stamp[box.slot_], store.stamp[0] = store.epoch, store.epoch end
        put(box.reported, rect[0], rect[1], rect[2], rect[3])
        box.is_reported = 1
      end
    end
  end
end

return layout
