-- Runs typed text as if it stood in a call that is under way.
local calls = require("venus.limits.calls")
local config = require("venus.config")
local frames = require("venus.tools.debugger.frames")
local GAME = require("venus.base.names").GAME
local hooks = require("venus.base.hooks")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local typed = require("venus.tools.typed")

local TOO_LONG = ("ran past the time limit of %g s"):format(config.limits.time)

local evaluation = {}

-- The watchdog counts no time while a script is stopped, so what runs then has a clock of its own.
local depth, began = nil, nil

hooks.add({
  poll = function()
    if not depth or stack.depth < depth then return end
    local now = python.ask("stopwatch")
    began = began or now
    if now - began <= config.limits.time then return end
    calls.halt(stack.frames[depth].script, TOO_LONG)
    for level = depth + 1, stack.depth do
      stack.frames[level].cut = { message = "it was set off by typed code that " .. TOO_LONG, mod = GAME }
    end
  end,
})

-- Runs `work()` under the limits. Gives true and its result, or false, the message and whether a limit ended it.
function evaluation.protect(work)
  depth, began = stack.depth + 1, nil
  local script = typed.script()
  local ok, result = typed.call(work)
  depth = nil
  return ok, result, script.halted and true
end

-- The globals under which a frame's variables go by their names, and the function to call when they are done with.
---@param frame CallFrame
local function scope_of(frame)
  local globals, locals, upvalues = getfenv(frame.fn), {}, {}
  for _, each in ipairs(frames.locals(frame)) do locals[each.name] = each end
  for _, each in ipairs(frames.upvalues(frame)) do upvalues[each.name] = each.index end
  local meta = { __metatable = false }
  function meta.__index(_, name)
    if locals[name] then return locals[name].value end
    if upvalues[name] then return (select(2, debug.getupvalue(frame.fn, upvalues[name]))) end
    return globals[name]
  end
  function meta.__newindex(_, name, value)
    if locals[name] then
      locals[name].value, locals[name].is_set = value, true
    elseif upvalues[name] then
      debug.setupvalue(frame.fn, upvalues[name], value)
    else
      globals[name] = value
    end
  end
  -- The text may run on another thread, from which the main one's stack is out of reach.
  return setmetatable({}, meta), function()
    for _, each in pairs(locals) do
      if each.is_set then frames.set_local(frame, each.index, each.value) end
    end
  end
end

-- As `protect`, with the result of `use(...)` for the text's values.
---@param frame CallFrame? without one, it runs as `World.eval` does
---@param cache table<string, function>? for text that is run again and again
function evaluation.run(text, frame, use, cache)
  local fn, why = cache and cache[text], nil
  if not fn then fn, why = typed.compile(text) end
  if not fn then return false, why end
  if cache then cache[text] = fn end
  if not frame then return evaluation.protect(function() return use(fn()) end) end
  local globals, finish = scope_of(frame)
  local varargs = frames.varargs(frame)
  setfenv(fn, globals)
  local ok, result, is_halted = evaluation.protect(function() return use(fn(unpack(varargs, 1, varargs.n))) end)
  finish()
  return ok, result, is_halted
end

jit.off(true, true)

return evaluation
