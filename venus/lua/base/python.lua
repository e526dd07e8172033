-- Calls to Python. `ask` ends a compiled trace, so a hot path makes a quick request instead; see `_vm/quick.py`.
local ffi = require("ffi")
local serve = require("venus.serve")
local stack = require("venus.base.stack")
local blame = require("venus.base.blame")
local HAS_MODS = require("venus.base.meter").IS_ON
local origin = require("venus.base.origin")
local shared = require("venus.config").quick

local pcall = pcall

local python = {}

-- For what `pcall` caught from a call to Python, or false if Python has an exception to raise.
function python.unwind(caught)
  if type(caught) == "string" then error(caught, 0) end -- The stack overflowed on the way in.
  -- An exception that got past Python's own handler is a Python object, and must go no further.
  stack.aborting = true
  error("interrupted", 0)
end

-- Gives true and the result, or false and the reason for a refusal.
function python.try(request, ...)
  if HAS_MODS then origin.publish() end
  local called, ok, result, cap_lifted = pcall(serve, request, ...)
  if called and (ok or result) then
    if cap_lifted then python.try("arm_heap") end
    return ok, result
  end
  python.unwind(ok)
end

-- Gives the result. A refusal is raised at the script's line.
function python.ask(request, ...)
  local ok, result = python.try(request, ...)
  if not ok then blame.raise(result) end
  return result
end

local cells, Callback = ffi.cast("double *", shared.address), ffi.typeof("void (*)(void)")
local Chars, TEXT_AT, UNDER_WAY = ffi.typeof("char *"), shared.text_at, shared.under_way

-- The results of the last quick request, from 1.
python.results = cells
python.LONGEST_TEXT = shared.longest

local function put(at, number, ...)
  if not number then return end
  cells[at] = number
  return put(at + 1, ...)
end

-- Gives the function that makes a quick request. That takes numbers, and gives the result if it is a string, or else
-- how many numbers `python.results` has, or nil for none.
function python.quick(request)
  local callback = ffi.cast(Callback, python.ask("open_quick", request))
  return function(...)
    put(0, UNDER_WAY, ...)
    callback()
    local outcome = cells[0]
    if outcome > 0 then return outcome end
    if outcome == 0 then return nil end
    cells[0] = 0
    if outcome == UNDER_WAY then python.ask("fail_quick") end
    return (ffi.string(ffi.cast(Chars, cells[TEXT_AT]), cells[1]))
  end
end

-- Gives what to pass for a quick request's `text`, which is at most `LONGEST_TEXT` long.
function python.text(text)
  ffi.copy(ffi.cast(Chars, cells[TEXT_AT]), text, #text)
  return #text
end

return python
