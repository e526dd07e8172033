-- Calls to Python. Each ends a compiled trace, so no hot path makes one.
local python = require("venus.python")
local stack = require("venus.stack")
local blame = require("venus.blame")

local pcall = pcall

local host = {}

-- For what `pcall` caught from a call to Python, or false if Python has an exception to raise.
function host.unwind(caught)
  if type(caught) == "string" then error(caught, 0) end -- The stack overflowed on the way in.
  -- An exception that got past Python's own handler is a Python object, and must go no further.
  stack.aborting = true
  error("interrupted", 0)
end

-- Gives true and the result, or false and the reason for a refusal.
function host.try(request, ...)
  local called, ok, result, cap_lifted = pcall(python, request, ...)
  if called and (ok or result) then
    if cap_lifted then host.try("arm_heap") end
    return ok, result
  end
  host.unwind(ok)
end

-- Gives the result. A refusal is raised at the script's line.
function host.ask(request, ...)
  local ok, result = host.try(request, ...)
  if not ok then blame.raise(result) end
  return result
end

return host
