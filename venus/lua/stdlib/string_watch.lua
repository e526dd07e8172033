-- How the string library answers the alarm, and how long it lets LuaJIT's C code run without doing so.
local calls = require("venus.limits.calls")
local config = require("venus.config")

local find, getinfo = string.find, debug.getinfo

local METHODS = { find = true, match = true, gmatch = true, gsub = true, format = true, rep = true }
-- The engine's own texts are no longer. A longer one came from a script.
local ENGINE_TEXT = 2 ^ 14

local watch = {
  -- What one call to C may cost at worst, in nanoseconds on a slow machine.
  BUDGET = math.min(0.025, config.limits.time / 8) * 1e9,
}

local function is_library(info)
  return find(info.source, "^=%[venus%] stdlib%.string") or find(info.source, "^=%[venus%] stdlib%.pattern")
end

-- Whether trusted code called a string method. It may be handling an error, or be inside `calls.poll` itself.
-- The name is checked because a script's tail call also leaves trusted code as the caller.
function watch.is_for_engine()
  local level, callee, info = 1, nil, getinfo(1, "Sn")
  while info and is_library(info) do
    level = level + 1
    callee, info = info, getinfo(level, "Sn")
  end
  return info and callee.namewhat == "method" and METHODS[callee.name] and find(info.source, "^=%[venus%]")
end

-- For when the alarm is found raised during work on `text`.
function watch.poll(text)
  if #text > ENGINE_TEXT or not watch.is_for_engine() then calls.poll() end
end

return watch
