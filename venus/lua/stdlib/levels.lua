-- `error`, whose levels do not count the frames that the library's wrappers add.
local error, getinfo, type = error, debug.getinfo, type

-- Finding a frame takes as long as its level, so higher levels are left as they are.
local HIGHEST = 100

local levels = {}

local hidden, hidden_callers = {}, {}

-- Frames of `fn` do not count.
function levels.hide(fn)
  hidden[fn] = true
end

-- The `count` frames that lead to `fn` do not count.
function levels.hide_callers(fn, count)
  hidden_callers[fn] = count
end

local function true_level(level)
  local at = 0
  while at < level do
    at = at + 1
    local info = getinfo(at + 2, "f") -- Past this function and `levels.error`.
    if not info then break end
    if hidden[info.func] then level = level + 1 end
    if at < level then level = level + (hidden_callers[info.func] or 0) end
  end
  return level
end

function levels.error(...)
  local value, level = ...
  if type(level) ~= "number" or not (level >= 2 and level <= HIGHEST) then return error(...) end
  return error(value, true_level(math.floor(level)))
end

return levels
