-- Moves all that is under way on to the new code: each closure, and each frame of each suspended coroutine.
local birthmarks = require("venus.base.birthmarks").of
local calls = require("venus.limits.calls")
local builtins = require("venus.code.builtins")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local heap_owners = require("venus.limits.heap_owners")
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local names = require("venus.base.names")
local outline = require("venus.code.outline")
local sites = require("venus.code.sites")
local threads = require("venus.code.threads")
local Walk = require("venus.reload.walk")

local ghosts = closures.ghosts
local EMPTY = {}

---@class Relink
---@field scripts table<string, Script> those that are loaded, by name, with their new code
---@field listings table<string, Listing> a save's, for its ghosts
---@field standing table<any, any> from the merge
---@field twins table<function, function> the reverse, for functions
---@field locals table<string, table<string, Cell>> the new files'
---@field alias fun(value: any): any
---@field cell_of fun(fn: function, index: integer?): Cell
---@field lose fun(script: string, line: integer, what: string, name: string?)
local Relink = {}
Relink.__index = Relink

---@return Relink
function Relink.new(relink)
  relink.matches, relink.done, relink.threads = {}, {}, {}
  return setmetatable(relink, Relink)
end

-- A save has no listing of code from `load`. Its text is either made again or gone.
---@param ghost Ghost
local function generated(self, ghost)
  local script = self.scripts[ghost.script]
  if script then return script.code.listing[ghost.number] end
  local listing = self.listings[ghost.script] or { script = ghost.script }
  self.listings[ghost.script], listing[ghost.number] = listing, listing[ghost.number] or { listing = listing }
  return listing[ghost.number]
end

-- Its script's name, and where it was in its version of the file if that is known.
---@return string?, Origin?
function Relink:origin(fn)
  local ghost, origin = ghosts[fn], closures.origin(fn)
  if ghost and ghost.number and names.generator(ghost.script) then return ghost.script, generated(self, ghost) end
  if ghost and ghost.number then return ghost.script, (self.listings[ghost.script] or EMPTY)[ghost.number] end
  return origin and origin.listing.script, origin
end

-- Where a function is in the new code.
---@param origin Origin?
---@return Origin?
function Relink:target(origin)
  local script = origin and self.scripts[origin.listing.script]
  if not script then return nil end
  local old, new = origin.listing, script.code.listing
  if old.digest == new.digest then return origin.number > 1 and new[origin.number] or nil end
  self.matches[old] = self.matches[old] or outline.match(old, outline.of(script.code))
  return self.matches[old][origin.number]
end

-- The same for two functions that are one in the files. A save of format 1 has no outlines, so a function of its
-- edited script is whichever one lies in its place.
function Relink:code_of(fn, other)
  local name, origin = self:origin(fn)
  if name and not origin and other then return name == self:origin(other) and select(2, self:origin(other)) end
  return self:target(origin) or origin
end

local function remake(self, fn, script, target)
  local own, twin, chosen = closures.cells(fn, self.cell_of), self.twins[fn], {}
  local twins, locals = twin and closures.cells(twin, self.cell_of) or EMPTY, self.locals[script.name] or EMPTY
  for _, variable in ipairs(target.upvalues) do
    if variable then
      local cell = locals[variable.file_scope] or own[variable.name] or twins[variable.name]
      if not cell then return nil, variable.name end
      chosen[variable] = self.standing[cell] or cell
    end
  end
  local made = closures.make(script, target.number, function(variable) return chosen[variable] end)
  if not script.generator then return made end
  local globals = own[closures.GLOBALS] and cells.get(own[closures.GLOBALS]) or getfenv(ghosts[fn] and made or fn)
  if type(globals) ~= "table" then return nil end
  heap_owners.other_globals[globals] = script.generator
  return (setfenv(made, globals))
end

-- Whether code that has no successor can go on as it is.
local function can_stay(fn)
  local origin = closures.origin(fn)
  return origin and not origin.listing.halted
end

local function successor(self, fn)
  local kind, ghost, name, origin = closures.kind_of(fn), ghosts[fn], self:origin(fn)
  if kind then
    local is_whole = true
    closures.each_part(fn, kind, function(part) is_whole = is_whole and self:replace(part) ~= nil end)
    return is_whole and fn
  end
  if ghost and ghost.line then return self.lose(ghost.script, ghost.line, "function") end
  local script = self.scripts[name]
  if not script and ghost and self.scripts[names.generator(name)] then return self.lose(name) end
  if not script then return fn end
  local proto = origin and script.code.prototypes[origin.number]
  local has_globals = script.generator or getfenv(fn) == script.env
  if proto and proto == select(2, closures.origin(fn)) and has_globals then return fn end
  local target = self:target(origin) or self.twins[fn] and closures.origin(self.twins[fn])
  local made, lacked = nil, nil
  if target then made, lacked = remake(self, fn, script, target) end
  if made then self.done[made], birthmarks[made] = made, birthmarks[fn] end
  if made or can_stay(fn) then return made or fn end
  return self.lose(name, origin and origin.line or 1, lacked and "upvalue" or "function", lacked)
end

---@return Sign?
local function sign_of(fn, origin, number)
  local proto = select(2, closures.origin(fn))
  if ghosts[fn] then return origin and origin.signs and origin.signs[number] end
  local all = sites.of(origin, proto)
  return all[number] and sites.sign(all, all[number], proto)
end

-- Counts a local, such as `x` or the `x#2` that it hides, among its namesakes.
local function tally(counts, name)
  local plain, depth = name:match("^(.+)#(%d+)$")
  plain = plain or name
  counts[plain] = math.max(counts[plain] or 0, tonumber(depth) or 1)
  return plain
end

-- Namesakes are numbered from the innermost, so renaming one would hand its value to another.
---@param frame SavedFrame
---@param layout Layout
local function mixes_namesakes(frame, layout)
  local old, new, present, read, has_lost_one = {}, {}, {}, {}, false
  for _, slot in ipairs(layout) do
    local plain = tally(new, slot.name)
    present[slot.name], read[plain] = true, read[plain] or slot.live
  end
  for _, name in ipairs(frame.names) do
    tally(old, name)
    has_lost_one = has_lost_one or not present[name]
  end
  for plain, is_read in pairs(has_lost_one and read or EMPTY) do
    if is_read and old[plain] ~= new[plain] then return true end
  end
  return false
end

-- Gives whether the frame can go on, in the new code or else in its own.
---@param frame SavedFrame
local function move_frame(self, frame)
  if frame.site == 0 then
    for n = 1, frame.count do
      if type(frame.arguments[n]) == "function" and not self:replace(frame.arguments[n]) then return false end
    end
    return true
  end
  local old, name, origin = frame.fn, self:origin(frame.fn)
  if not name then return true end -- It is forged, and is refused as its thread is built.
  local sign, new = sign_of(old, origin, frame.site), self:replace(old)
  if rawequal(new, old) then return true end
  if new and closures.origin(new) then
    local target, proto = closures.origin(new)
    local all = sites.of(target, proto)
    local is_alike = origin and (origin.listing.digest == target.listing.digest or origin.shape == target.shape)
    local site = is_alike and all[frame.site] or sign and sites.find(all, sign, proto)
    if site and threads.slots(frame, all, site) and not mixes_namesakes(frame, sites.layout(all, site)) then
      frame.fn, frame.site = new, site.number
      return true
    end
  end
  return can_stay(old) or self.lose(name, sign and sign.line or 1, "wait")
end

local function moved_thread(self, thread)
  local ghost = ghosts[thread]
  if ghost then return self.lose(ghost.script, ghost.line, "wait") end
  local frames = threads.frames(thread, true)
  if not (frames and frames[1]) and not threads.pending[thread] then return thread end
  local moved = threads.pending[thread] and thread or threads.new(frames)
  self.done[thread], self.done[moved] = moved, moved
  for level = #frames, 1, -1 do
    if not move_frame(self, frames[level]) then return nil end
  end
  table.insert(self.threads, moved)
  return moved
end

-- Gives nil for what is lost.
function Relink:replace(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" and kind ~= "thread" then return value end
  if cells.is_one(value) then return self.standing[self.cell_of(value)] or value end
  value = self.alias(value)
  value = self.standing[value] or value
  if kind == "table" or not value then return value or nil end
  if self.done[value] == nil then
    self.done[value] = (kind == "thread" and moved_thread or successor)(self, value) or false
  end
  return self.done[value] or nil
end

-- Puts all that scripts hold through a walk.
---@param walk Walk
function Relink.cover(walk)
  local map = walk.map
  for _, script in ipairs(calls.scripts) do
    builtins.each_own(script, map)
    script.value, script.on_reload, script.on_migrate = map(script.value), map(script.on_reload), map(script.on_migrate)
    map(script.callbacks)
  end
  for _, instance in pairs(instances.all) do map(instance.self) end
  hooks.relink(map)
end

-- Gives false if a save's frame does not fit its function.
---@param more any[] other tables to go through
---@param quiet any[] and those in which a loss is not worth a word
function Relink:run(more, quiet)
  local walk = Walk.new(function(value) return self:replace(value) end)
  Relink.cover(walk)
  walk:add(more)
  walk:finish()
  self.lose = function() end
  walk:add(quiet)
  walk:finish()
  return threads.build_all(self.threads, walk.functions)
end

return Relink
