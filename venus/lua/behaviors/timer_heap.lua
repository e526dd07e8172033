-- The timers and tasks that wait for a time, in binary heaps: a frame looks only at the earliest.
local clock = require("venus.base.clock")

local rshift = bit.rshift

-- Times this close are the same time. It absorbs the rounding of a `dt` such as 1/60.
local SLACK = 1e-7

local timer_heap = { SLACK = SLACK }

-- Both by `ui`. `held` has those that are due, but were set in this very frame.
---@type table<boolean, Service[]>, table<boolean, Service[]>
local waiting, held = { [false] = {}, [true] = {} }, { [false] = {}, [true] = {} }

local function before(a, b)
  local lead = b.due - a.due
  return lead > SLACK or lead >= -SLACK and a.order < b.order
end

local function rise(heap, service, at)
  while at > 1 do
    local above = rshift(at, 1)
    local parent = heap[above]
    if not before(service, parent) then break end
    heap[at], parent.at = parent, at
    at = above
  end
  heap[at], service.at = service, at
end

-- Moves a hole down to a leaf, and gives its place.
local function sink(heap, at, count)
  while 2 * at <= count do
    local below = 2 * at
    if below < count and before(heap[below + 1], heap[below]) then below = below + 1 end
    local child = heap[below]
    heap[at], child.at = child, at
    at = below
  end
  return at
end

local function push(heap, service)
  local at = #heap + 1
  heap[at] = service
  service.within = heap
  rise(heap, service, at)
end

-- The time that an instance's timers go by.
---@param instance Instance
function timer_heap.now(instance)
  return instance.group.ui and clock.real_time or clock.time
end

---@param service Service
function timer_heap.add(service)
  local early = service.frame == clock.frame and service.due <= timer_heap.now(service.instance) + SLACK
  push((early and held or waiting)[service.instance.group.ui], service)
end

---@param service Service
function timer_heap.remove(service)
  local heap, at = service.within, service.at
  if not heap then return end
  local count = #heap
  local last = heap[count]
  heap[count], service.within, service.at = nil, false, false
  if at < count then rise(heap, last, sink(heap, at, count - 1)) end
end

-- Lets in those that were held back. `take` holds again any that this frame has set.
function timer_heap.begin(ui)
  local heap = held[ui]
  for at = 1, #heap do
    push(waiting[ui], heap[at])
    heap[at] = nil
  end
end

-- Takes out the next one that is to run in this frame.
---@return Service?
function timer_heap.take(ui)
  local heap, reached = waiting[ui], (ui and clock.real_time or clock.time) + SLACK
  while heap[1] and heap[1].due <= reached do
    local service = heap[1]
    timer_heap.remove(service)
    if service.frame ~= clock.frame then return service end
    push(held[ui], service)
  end
end

return timer_heap
