-- Calls to Python. Each ends a compiled trace, so no hot path makes one.
local serve = require("venus.serve")
local stack = require("venus.base.stack")
local blame = require("venus.base.blame")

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

return python
