-- Goes through all that scripts' values lead to, and can put others in their places. It works through a queue.
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local expect = require("venus.base.expect")
local threads = require("venus.code.threads")

local getupvalue, next, rawequal, type = debug.getupvalue, next, rawequal, type
local OPENED = { table = true, ["function"] = true, thread = true }

---@class Walk
---@field replace fun(value: any): any for a table, a function or a thread
---@field seen table<any, true> set one beforehand, and it is not gone into
---@field functions function[] the scripts' functions and the cells that it has met
---@field classes table<table, true> the metatables, and what they inherit from
local Walk = {}
Walk.__index = Walk

---@return Walk
function Walk.new(replace)
  local walk = setmetatable({ replace = replace, seen = {}, queue = {}, functions = {}, classes = {} }, Walk)
  function walk.map(value)
    if not OPENED[type(value)] then return value end
    if replace then value = replace(value) end
    return walk:add(value)
  end
  return walk
end

-- Has it gone into, as it is.
function Walk:add(value)
  if OPENED[type(value)] and not self.seen[value] then self.queue[#self.queue + 1], self.seen[value] = value, true end
  return value
end

local function open_table(walk, t)
  local map, moved = walk.map, nil
  for key, value in next, t do
    local new_key, new_value = map(key), map(value)
    if OPENED[type(key)] and not rawequal(key, new_key) then
      moved = moved or {}
      moved[#moved + 1], t[key] = { new_key, new_value }, nil
    elseif OPENED[type(value)] and not rawequal(value, new_value) then
      rawset(t, key, new_value)
    end
  end
  for _, pair in ipairs(moved or {}) do
    if pair[1] then rawset(t, pair[1], pair[2]) end
  end
  local meta = debug.getmetatable(t)
  if meta and not expect.classes[meta] then
    meta = map(meta)
    debug.setmetatable(t, meta)
    walk.classes[meta] = true
  end
  if type(rawget(t, "__index")) == "table" then walk.classes[rawget(t, "__index")] = true end
end

local function open_upvalue(walk, fn, index)
  local _, value = getupvalue(fn, index)
  if OPENED[type(value)] then debug.setupvalue(fn, index, walk.map(value)) end
end

local function open_function(walk, fn)
  local origin, ghost, kind = closures.origin(fn), closures.ghosts[fn], closures.kind_of(fn)
  if origin or cells.is_one(fn) then table.insert(walk.functions, fn) end
  if origin then
    for index, variable in ipairs(origin.upvalues) do
      if variable then open_upvalue(walk, fn, index) end
    end
    if origin.listing.generator then setfenv(fn, walk.map(getfenv(fn)) or {}) end
  elseif cells.is_one(fn) then
    open_upvalue(walk, fn, 1)
  elseif ghost then
    for _, cell in pairs(ghost.cells or {}) do walk:add(cell) end
  elseif kind then
    closures.each_part(fn, kind, function(_, index)
      if index then open_upvalue(walk, fn, index) end
    end)
  end
end

-- Only a thread that is yet to be built takes the replacements.
local function open_thread(walk, thread)
  for _, frame in ipairs(threads.frames(thread) or {}) do
    walk:add(frame.fn)
    for n = 1, frame.count do frame.arguments[n] = walk.map(frame.arguments[n]) end
    for n = 1, #frame.names do frame.values[n] = walk.map(frame.values[n]) end
  end
end

local OPENERS = { table = open_table, ["function"] = open_function, thread = open_thread }

function Walk:finish()
  local queue = self.queue
  while queue[1] do
    local value = table.remove(queue)
    OPENERS[type(value)](self, value)
  end
end

return Walk
