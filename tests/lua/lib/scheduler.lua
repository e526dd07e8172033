-- Runs coroutines that sleep and wait for signals, on a clock of its own.
local scheduler = { now = 0 }

local queue, waiting = {}, {}

local function enqueue(thread, time, ...)
  local at = #queue + 1
  while at > 1 and queue[at - 1].time > time do at = at - 1 end
  table.insert(queue, at, { thread = thread, time = time, n = select("#", ...), ... })
end

function scheduler.spawn(fn, ...)
  enqueue(coroutine.create(fn), scheduler.now, ...)
end

function scheduler.sleep(seconds)
  enqueue(assert(coroutine.running(), "sleep needs a task"), scheduler.now + seconds)
  coroutine.yield()
end

function scheduler.wait(signal)
  waiting[signal] = waiting[signal] or {}
  table.insert(waiting[signal], (coroutine.running()))
  return coroutine.yield()
end

function scheduler.emit(signal, ...)
  for _, thread in ipairs(waiting[signal] or {}) do enqueue(thread, scheduler.now, ...) end
  waiting[signal] = nil
end

function scheduler.run(on_error)
  while queue[1] do
    local job = table.remove(queue, 1)
    scheduler.now = job.time
    local ok, why = coroutine.resume(job.thread, unpack(job, 1, job.n))
    if not ok then on_error(why, coroutine.status(job.thread)) end
  end
end

return scheduler
