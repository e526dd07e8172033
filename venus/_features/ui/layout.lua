-- Works out where each UI object is on the screen, from its keys. `boxes.py` says what a row holds.
local columns = require("venus.base.columns")
local config = require("venus.config").features.ui
local store = require("venus.base.store")

local huge, max, min = math.huge, math.max, math.min
local shared, SHARES, FILL = columns.named(config.box), config.shares, #config.shares
-- Scales multiply down the tree, and would reach infinity.
local LARGEST_SCALE = 1e6

local layout = { shared = shared }

local function put(four, a, b, c, d)
  four[0], four[1], four[2], four[3] = a, b, c, d
end

local function place_rect(box, parent)
  local left, top, width, height = box.position[0], box.position[1], box.size[0], box.size[1]
  if box.is_stacked ~= 0 then
    left, top = box.cell[0], box.cell[1]
  elseif box.anchor == FILL then
    width, height = parent.room[0], parent.room[1]
  else
    local share = SHARES[box.anchor + 1]
    left, top = share[1] * (parent.room[0] - width) + left, share[2] * (parent.room[1] - height) + top
  end
  local outer, inset = parent.total_scale, (1 - box.scale) / 2
  local scale = min(outer * box.scale, LARGEST_SCALE)
  box.room[0], box.room[1], box.total_scale = width, height, scale
  put(box.rect, parent.rect[0] + outer * (left + width * inset), parent.rect[1] + outer * (top + height * inset),
    width * scale, height * scale)
end

local function place_for_pointers(box, window)
  local rect, area = box.rect, box.area
  put(area, max(rect[0], window[0]), max(rect[1], window[1]), min(rect[0] + rect[2], window[2]),
    min(rect[1] + rect[3], window[3]))
  if box.blocks_pointer == 0 then put(area, huge, huge, -huge, -huge) end
  if box.clip ~= 0 or box.blocks_pointer == 0 then
    put(box.window, area[0], area[1], area[2], area[3])
  else
    put(box.window, window[0], window[1], window[2], window[3])
  end
end

local function clip(box, parent)
  local a, b = parent.clipped_to, parent.rect
  box.is_clipped = max(parent.is_clipped, parent.clip)
  if parent.clip == 0 then
    put(box.clipped_to, a[0], a[1], a[2], a[3])
  elseif parent.is_clipped == 0 then
    put(box.clipped_to, b[0], b[1], b[2], b[3])
  else
    local left, top = max(a[0], b[0]), max(a[1], b[1])
    local right, bottom = min(a[0] + a[2], b[0] + b[2]), min(a[1] + a[3], b[1] + b[3])
    put(box.clipped_to, left, top, max(right - left, 0), max(bottom - top, 0))
  end
end

local function place(row)
  local box = shared.rows[row]
  local parent = shared.rows[box.parent]
  place_rect(box, parent)
  place_for_pointers(box, parent.window)
  clip(box, parent)
  box.total_opacity, box.is_due, shared.stamps[row] = parent.total_opacity * box.opacity, 0, store.epoch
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

-- Stamps each object whose rectangle is not what it was at the last call, and slot 0 if there is any.
function layout.report(since, count)
  layout.lay_out()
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
