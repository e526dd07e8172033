-- Takes a phase from script to script under one protected call, and goes on after whatever interrupts it.
local calls = require("venus.limits.calls")
local stack = require("venus.base.stack")

-- One script's share of a phase. Its loop keeps the frame's `run` and cursor up to date, and may go on to later legs.
-- It gives true if a script is to be stopped, or the number of a row that cannot be run from inside it.
---@class Leg
---@field script Script
---@field fn function?
---@field loop fun(leg: Leg, first: integer): boolean|integer?
---@field next Leg|false

-- Phases never nest, so a loop is always the first frame.
local frame = stack.frames[1]

---@param leg Leg|false
---@return integer?
local function run_from(leg, first)
  while leg do
    local stop = leg.loop(leg, first)
    if stop then return stop ~= true and stop or nil end
    leg, first = frame.run.next, 1
  end
end

-- Compiled, this would grow a chain of side traces with a link for each script.
jit.off(run_from)

-- A verdict may come late, and find its script's loop between rows or already past them.
local function is_at_a_row(leg, row)
  return frame.script == leg.script and frame.members and frame.members[row]
end

---@param leg Leg? the first
---@param interrupted fun(leg: Leg, row: integer, label: string, fault: Fault?) for a row that failed or was not run
return function(leg, label, interrupted)
  local first = 1
  while leg do
    local fault, left = calls.protect(leg.script, label, leg.fn, nil, run_from, leg, first)
    local row = left or frame.cells[1]
    leg, first = frame.run, row + 1
    if (fault or left) and is_at_a_row(leg, row) then
      interrupted(leg, row, label, fault)
    else
      if fault then calls.report(fault) end
      leg, first = leg.next, 1
    end
  end
end
