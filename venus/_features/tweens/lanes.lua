-- Lays the moving tracks out in rows, so that a frame walks a few arrays and opens no record.
local ffi = require("ffi")
local batch = require("venus.features.tweens.batch")
local eases = require("venus.features.tweens.eases")
local python = require("venus.base.python")
local types = require("venus.base.types")

local Rows = ffi.typeof("struct { double start, rate, passes; int32_t yoyo; double from[4], span[4]; }[?]")
local ROW_BYTES, LEAST = ffi.sizeof(Rows, 1), 4
local LOOP = python.ask("module", "features.tweens.loop")

-- The tracks of one owner that have the same sink, path and ease.
---@class Lane
---@field owner Owner
---@field loop function
---@field sink Sink
---@field count integer
---@field room integer
---@field rows ffi.cdata* from 1, as the three lists are
---@field targets any[]
---@field keys any[]
---@field tracks Track[]

-- Whoever pays for some tweens, on one clock.
---@class Owner
---@field group Group of the behaviors that they belong to
---@field patron Script|false the mod's script that started them, if the behaviors are another's
---@field rank string the same in every run
---@field lanes table<function, Lane> by loop
---@field count integer of tracks

local lanes = {
  ---@type Owner[] by rank. Some may have no tracks left.
  owners = {},
}

local owners, by_group = lanes.owners, {}
local loops = {} -- By sink, path and ease
local scratch = { count = 1, rows = Rows(2), targets = {}, keys = {}, tracks = {} }

local function below(t, key)
  t[key] = t[key] or {}
  return t[key]
end

---@param track Track
local function loop_for(track)
  local sink, ease = track.sink, track.tween.ease
  local known = below(below(loops, sink), track.path)
  known[ease] = known[ease] or loadstring(LOOP)(sink.write, track.path.at, eases[ease], sink.is_table, types.KEY)
  return known[ease]
end

---@return Owner
local function owner_for(group, patron)
  local known = below(by_group, group)
  if known[patron] then return known[patron] end
  local rank, at = ("%s\0%s\0%s"):format(group.script.name, group.ui, patron and patron.name or ""), #owners + 1
  while at > 1 and owners[at - 1].rank > rank do at = at - 1 end
  table.insert(owners, at, { group = group, patron = patron, rank = rank, lanes = {}, count = 0 })
  known[patron] = owners[at]
  return owners[at]
end

local function resize(lane, room)
  local rows = Rows(room + 1)
  if lane.rows then ffi.copy(rows, lane.rows, (lane.count + 1) * ROW_BYTES) end
  lane.rows, lane.room = rows, room
end

---@param track Track
local function fill(lane, at, track)
  local row, tween = lane.rows[at], track.tween
  row.start, row.rate, row.yoyo = tween.start, 1 / tween.seconds, tween.yoyo and 1 or 0
  row.passes = tween.loops > 0 and tween.loops or math.huge
  track.path.plan(row, track.from, track.to)
  lane.targets[at], lane.keys[at], lane.tracks[at] = tween.target, track.key, track
end

---@param track Track
function lanes.add(track)
  local tween, loop = track.tween, loop_for(track)
  local owner = owner_for(tween.service.instance.group, tween.patron)
  local lane = owner.lanes[loop]
    or { owner = owner, loop = loop, sink = track.sink, count = 0, room = 0, targets = {}, keys = {}, tracks = {} }
  if lane.count == lane.room then resize(lane, math.max(2 * lane.room, LEAST)) end
  local at = lane.count + 1
  fill(lane, at, track)
  owner.lanes[loop], owner.count, lane.count, track.lane, track.at = lane, owner.count + 1, at, lane, at
end

---@param track Track
function lanes.remove(track)
  local lane, at = track.lane, track.at
  if not lane then return end
  local last, owner = lane.count, lane.owner
  lane.rows[at], lane.tracks[last].at = lane.rows[last], at
  lane.targets[at], lane.keys[at], lane.tracks[at] = lane.targets[last], lane.keys[last], lane.tracks[last]
  lane.targets[last], lane.keys[last], lane.tracks[last] = nil, nil, nil
  lane.count, owner.count, track.lane = last - 1, owner.count - 1, false
  if last == 1 then owner.lanes[lane.loop] = nil end
end

-- Moves one track, in a lane or not. Gives false, and does nothing, if it is past its end or its target is stale.
---@param track Track
function lanes.move_one(track, now)
  local left = {}
  fill(scratch, 1, track)
  loop_for(track)(scratch, now, left)
  scratch.targets[1], scratch.tracks[1] = nil, nil
  return not left[1]
end

-- Between frames' moves. Gives back the room that tracks have left.
function lanes.tidy()
  for at = #owners, 1, -1 do
    local owner = owners[at]
    for _, lane in pairs(owner.lanes) do
      if lane.room > 8 * lane.count + LEAST then resize(lane, 2 * lane.count) end
    end
    if owner.count == 0 then
      by_group[owner.group][owner.patron] = nil
      if not next(by_group[owner.group]) then by_group[owner.group] = nil end
      table.remove(owners, at)
    end
  end
  if not owners[1] then batch.shrink() end
end

return lanes
