-- Lays each event's listeners out in rows, in order of subscribing, so that an emit walks a few arrays.
local stack = require("venus.base.stack")

local LONGEST_QUOTE = 80

---@class Channel
---@field label string what a fault calls one of its listeners
---@field members (Service|HostListener|false)[] false where one has left
---@field selves (table|boolean)[] false if there is nothing to call; true for a task or for the host
---@field fns (function|false)[]
---@field groups (Group|false)[]
---@field owners (Instance|false)[] kept where one has left during an emit, for blame
---@field left integer[]|false the rows whose owners are kept in that way
---@field live integer
---@field pinned integer how many rows the running emits count on staying where they are
---@field pinned_in integer the phase that `pinned` holds for: an emit that is cut short cannot reset it
---@field loop function|false its own copy of the events' loop.lua, once it is long enough to gain by one

local channels = {
  -- Only those with a listener.
  ---@type table<string, Channel>
  named = {},
}

local named = channels.named

local function pinned(channel)
  return channel.pinned_in == stack.phase() and channel.pinned or 0
end

local function append(channel, member, self)
  local row = #channel.members + 1
  local owner = member.kind == "listener" and member.instance
  channel.selves[row], channel.fns[row] = self, owner and member.fn
  channel.groups[row], channel.owners[row] = owner and owner.group, owner
  channel.members[row], member.within, member.at = member, channel, row
end

-- Into new arrays, since a table keeps its room.
local function close_gaps(channel)
  local members, selves = channel.members, channel.selves
  if channel.live == 0 or pinned(channel) > 0 or #members <= 2 * channel.live then return end
  channel.members, channel.selves, channel.fns, channel.groups, channel.owners = {}, {}, {}, {}, {}
  channel.left = false
  for row = 1, #members do
    if members[row] then append(channel, members[row], selves[row]) end
  end
end

-- Gives it the last row of the event `member.event`, at rest.
---@param member Service|HostListener
function channels.add(member)
  local name = member.event
  local channel = named[name] or {
    label = ('the "%s" listener'):format(name:sub(1, LONGEST_QUOTE)), members = {}, selves = {}, fns = {}, groups = {},
    owners = {}, left = false, live = 0, pinned = 0, pinned_in = 0, loop = false,
  }
  append(channel, member, false)
  named[name], channel.live = channel, channel.live + 1
end

---@param member Service|HostListener
function channels.switch(member, awake)
  member.within.selves[member.at] = awake and (member.kind ~= "listener" or member.instance.self)
end

---@param member Service|HostListener
function channels.remove(member)
  local channel, row = member.within, member.at
  local gap = false
  if row <= pinned(channel) then
    channel.left = channel.left or {}
    table.insert(channel.left, row)
  else
    if row == #channel.members then gap = nil end
    channel.owners[row] = gap
  end
  channel.members[row], channel.selves[row], channel.fns[row], channel.groups[row] = gap, gap, gap, gap
  channel.live = channel.live - 1
  if channel.live == 0 then named[member.event] = nil end
  member.within, member.at, member.event = false, false, false
  close_gaps(channel)
end

-- Keeps the present rows where they are. Gives their number, and what `unpin` needs.
function channels.pin(channel)
  local outer = pinned(channel)
  channel.pinned, channel.pinned_in = #channel.members, stack.phase()
  return channel.pinned, outer
end

function channels.unpin(channel, outer)
  channel.pinned = outer
  if outer > 0 then return end
  if channel.left then
    for _, row in ipairs(channel.left) do channel.owners[row] = false end
    channel.left = false
  end
  close_gaps(channel)
end

return channels
