-- The hooks by which the engine calls its features, which it never names. `_features/feature.py` is Python's half.
-- Each hook is one function, so calling it takes no loop. None runs per instance per frame.

-- What a feature's `init.lua` returns. Every key is optional.
---@class Feature
---@field tick fun(...)? what `Runtime.tick` runs, as a phase of its own
---@field questions table<string, function>? for `Runtime.ask`: they take and give copies of any values
---@field entries table<string, function>? for `Runtime.call`: they take only what lupa passes as it is
---@field saving (fun(): Saver)? called when a world first saves or restores; see `saving/savers.lua`
---@field hooks Hooks?

local function nothing() end

---@class Hooks
local hooks = {
  -- A script's table is being read, before its first attach. This may run its `__index`.
  ---@type fun(script: Script)
  admit = nothing,

  -- A behavior has been given a version of its script: as it is made, restored or reloaded.
  ---@type fun(instance: Instance)
  bind = nothing,
  -- A behavior that a scene, a prefab or the host attached has its params, and has not started.
  ---@type fun(instance: Instance, attachment: Attachment)
  attach = nothing,
  -- `venus check` wants all that `attach` would log.
  ---@type fun(script: Script, attachment: Attachment)
  check = nothing,
  -- Its own switch has been set, and its callbacks have yet to run.
  ---@type fun(instance: Instance)
  switch = nothing,
  -- Its `OnCreate` has run.
  ---@type fun(instance: Instance)
  create = nothing,
  -- It starts to take part in phases, just before its `OnEnable`; or it ceases to.
  ---@type fun(instance: Instance)
  join = nothing,
  ---@type fun(instance: Instance)
  leave = nothing,
  -- Its `OnEnable` has run.
  ---@type fun(instance: Instance)
  enable = nothing,
  -- Between its last `OnDisable` and its `OnDestroy`. Ctrl-C may have this repeated.
  ---@type fun(instance: Instance)
  teardown = nothing,
  -- It has ended, or is to begin again with a new `self`. Whatever is kept for it goes, and those handles go stale.
  ---@type fun(instance: Instance)
  remove = nothing,
  -- It goes on under the new version of its script. No script's code may run.
  ---@type fun(instance: Instance)
  reload = nothing,
  -- An edit replaces functions, tables and threads. Put each value that is held for a script through `replace`,
  -- which gives nil for a function or a thread that is lost.
  ---@type fun(replace: fun(value: any): any)
  relink = nothing,
  -- After all of those, what an earlier version lacked may be there.
  ---@type fun()
  retry = nothing,

  -- Between phases, after instances have joined or left a group; and when it gets another version of its script.
  ---@type fun(group: Group)
  settle = nothing,
  ---@type fun(group: Group)
  rebind = nothing,

  -- The memory limit wants to know what is held for whom.
  ---@type fun(claim: Claim)
  roots = nothing,
  -- A script is past that limit. Drop all that is held for it, and `strip` each of its functions that has to stay.
  ---@type fun(script: Script, strip: fun(fn: function), owns: fun(fn: function): boolean)
  release = nothing,

  -- Objects or machines may have been made, moved or ended. Hide and show objects as that calls for, and add the slots
  -- whose activity changes. No script's code may run.
  ---@type fun(slots: integer[])
  reveal = nothing,

  -- Queues a transition on the nearest machine, on or above a UI object, that has the state; for "pop", on the nearest
  -- that remembers one. It runs no script and never raises, but sets `result.problem` if there is no such machine or
  -- that is full. A pop with nothing remembered is no problem.
  ---@type fun(slot: integer, verb: "request"|"push"|"pop", state: string?, result: { problem: string? })
  request_state = nothing,

  -- A behavior has got a machine, or that has another state.
  ---@type fun(instance: Instance)
  transit = nothing,
  -- The state of its machine, if it has one. Only one feature may add this, since it gives a result.
  ---@type fun(instance: Instance, may_be_rerun: boolean?): string?
  get_state = nothing,
  -- Puts it in the state that it has on another computer. That exits and enters only if the behavior is running.
  ---@type fun(instance: Instance, state: string)
  put_state = nothing,

  -- A behavior's past fixed step is being run again, and its `FixedUpdate` has been. Its machine began the step in one
  -- state and ended it in another or the same, where it stayed for so many more. Without them it is as it is now.
  ---@type fun(instance: Instance, from: string?, state: string?, later_steps: integer, run: function)
  rerun = nothing,
  -- An event is emitted in such a step. It is for the listeners on that object, and wakes no task.
  ---@type fun(slot: integer, name: string, ...)
  rerun_event = nothing,

  -- A script calls `Application.Quit`. True if that is taken to mean something else. Only one feature may add this.
  ---@type fun(): boolean?
  quit = nothing,
  -- An error in a behavior has been logged, and its cause may need saying.
  ---@type fun(fault: Fault)
  explain = nothing,

  -- A script has given `Destroy` a delay.
  ---@type fun(slot: integer, seconds: number)
  destroy_later = nothing,

  -- For the debugger. A script has been given code, which is new if its chunk is about to run; a coroutine is about to
  -- be resumed; an error is being raised that the engine will catch; a guard has found the alarm raised.
  ---@type fun(script: Script, is_new: boolean?)
  install = nothing,
  ---@type fun(thread: thread)
  resume = nothing,
  ---@type fun(value: any)
  fault = nothing,
  ---@type fun()
  poll = nothing,
  -- The engine has caught an error, whose stack is gone.
  ---@type fun(value: any, places: Place[], script: Script)
  unwound = nothing,

  -- One of the engine's own events, such as "venus:scene_loaded".
  ---@type fun(name: string, ...)
  announce = nothing,
  -- One of them that is for an object's behaviors, such as "venus:arrived".
  ---@type fun(slot: integer, name: string, ...)
  send = nothing,
  -- A script's event, which has come by way of a feature.
  ---@type fun(name: string, ...)
  emit = nothing,
}

-- Each feature's `saving`.
hooks.savers = {}

-- Callers read a hook from this table at each call, since features are added after they load.
---@param added Hooks
function hooks.add(added)
  for name, fn in pairs(added) do
    local earlier = assert(hooks[name], "there is no hook " .. name)
    hooks[name] = earlier == nothing and fn or function(...)
      earlier(...)
      fn(...)
    end
  end
end

return hooks
