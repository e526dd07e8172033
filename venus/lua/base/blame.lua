-- Finds the script's line behind an error, and raises the API's errors at it.
local stack = require("venus.base.stack")
local traces = require("venus.base.traces")

local getinfo = debug.getinfo

local MOST_LEVELS, MOST_PLACES = 120, 12
local WEAK = { __mode = "k" }

-- By script, then by function.
---@type table<Script, table<function, Place>>
local handed = setmetatable({}, WEAK)

---@class Place
---@field file string
---@field line integer?
---@field name string? set if it is a line of the traceback

---@class Member
---@field name string as messages show it
---@field key string as scripts write it
---@field class Class
---@field static boolean?
---@field method boolean?

local blame = {
  -- Weak, since some are made anew for each sandbox.
  ---@type table<function, Member>
  members = setmetatable({}, WEAK),
  -- The one function that runs scripts. What lies beyond it on the stack is another callback's.
  ---@type function
  boundary = nil,
}

-- The file of a function's code, if that is a script's.
local function script_file(info)
  return info.source:byte() == 64 and info.source:sub(2) -- "@"
end

blame.script_file = script_file

-- A function that overflows the stack as it is entered is at no line yet.
local function line_of(info)
  return info.currentline > 0 and info.currentline or math.max(info.linedefined, 1)
end

-- The first line of a function.
---@return Place
function blame.start_of(fn, script)
  local info = fn and getinfo(fn, "S")
  local file = info and script_file(info)
  if file then return { file = file, line = math.max(info.linedefined, 1) } end
  return handed[script] and handed[script][fn] or { file = script.path, line = 1 }
end

-- The script frames of the running callback, innermost first.
---@return Place[]
function blame.trace()
  local places, frame = {}, stack.top()
  for level = 2, MOST_LEVELS do
    local info = getinfo(level, "Slnf")
    if not info or info.func == blame.boundary or #places == MOST_PLACES then break end
    local file = script_file(info)
    if file then
      local own = frame and info.func == frame.fn and (frame.callback or "the file's scope")
      -- The name is the one its caller used, so it means nothing if the caller is the engine.
      local caller = getinfo(level + 1, "S")
      local name = own or caller and script_file(caller) and info.name or "the function at line " .. info.linedefined
      places[#places + 1] = { file = file, line = line_of(info), name = name }
    end
  end
  return places
end

-- The place of the script's call.
---@return Place?
function blame.caller()
  for level = 2, MOST_LEVELS do
    local info = getinfo(level, "Slf")
    if not info or info.func == blame.boundary then break end
    local file = script_file(info)
    if file then return { file = file, line = line_of(info) } end
  end
  -- A tail call has erased the caller.
  local frame = stack.top()
  return frame and blame.start_of(frame.fn, frame.script)
end

-- A member of the API has no line of its own, so as a callback it goes by the last one that handed it over.
function blame.note_callback(fn)
  if not blame.members[fn] then return end
  local frame = stack.top()
  if not frame then return end
  handed[frame.script] = handed[frame.script] or setmetatable({}, WEAK)
  handed[frame.script][fn] = blame.caller()
end

-- For a mistaken call: the API member that the script called, whether with a colon, and the place of the call.
---@return Member?, boolean, Place?
function blame.call_site()
  local member, colon = nil, false
  for level = 2, MOST_LEVELS do
    local info = getinfo(level, "Snf")
    if not info or info.func == blame.boundary or script_file(info) then break end
    traces.unspoil(info)
    if blame.members[info.func] then
      member = blame.members[info.func]
      colon = info.namewhat == "method" and info.name == member.key
    end
  end
  return member, colon, blame.caller()
end

---@param place Place?
function blame.prefix(place)
  return place and place.line and ("%s:%d: "):format(place.file, place.line) or ""
end

-- Raises at the script's line, naming the member that it called.
function blame.raise(message)
  local member, _, place = blame.call_site()
  error(blame.prefix(place) .. (member and member.name .. ": " or "") .. message, 0)
end

-- Raises at the script's line, as a function of Lua's own library does.
function blame.raise_plain(message)
  error(blame.prefix((select(3, blame.call_site()))) .. message, 0)
end

return blame
