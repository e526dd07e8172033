-- Copies of scripts' tables and vectors, which are put back in place, so that each keeps its identity.
local blame = require("venus.base.blame")
local instances = require("venus.base.instances")
local origin = require("venus.base.origin")
local types = require("venus.base.types")

local metatable_of, next, rawequal, type = debug.getmetatable, next, rawequal, type
local PLAIN = { number = true, string = true, boolean = true }

-- The contents lie in one list, so that a copy takes less memory than its original.
---@class Snapshot
---@field starts table<any, integer> where each table's or vector's contents begin; 0 until it has been copied
---@field met any[] those, in the order of their contents
---@field contents any[] for each: its metatable, where its pairs end, and those
---@field leads any[] the functions and metatables that have been met, and not followed
---@field followed table<any, true>
---@field inner Snapshot? one whose tables need no second copy, and whose leads it shares
local Snapshot = {}
Snapshot.__index = Snapshot

function Snapshot.new(inner)
  local leads = inner and inner.leads or {}
  local made =
    { starts = {}, met = {}, contents = {}, leads = leads, followed = {}, inner = inner, copied = 0, size = 0 }
  return setmetatable(made, Snapshot)
end

local function fields_of(vector)
  return types.FIELDS[types.name_of(vector)]
end

local function meet(self, value)
  local kind = type(value)
  if kind == "function" then
    self.leads[#self.leads + 1] = value
  elseif kind == "table" or kind == "cdata" and fields_of(value) then
    if self.starts[value] or self.inner and self.inner.starts[value] then return end
    self.met[#self.met + 1], self.starts[value] = value, 0
  end
end

-- Copies a table and all that its keys and values lead to, but nothing twice.
function Snapshot:add(root)
  meet(self, root)
  local met, contents = self.met, self.contents
  while self.copied < #met do
    local t, start = met[self.copied + 1], self.size + 1
    local at, meta = start + 1, type(t) == "table" and metatable_of(t) or false
    contents[start], contents[at] = meta, 0
    if meta then self.leads[#self.leads + 1] = meta end
    if type(t) == "table" then
      for key, value in next, t do
        contents[at + 1], contents[at + 2], at = key, value, at + 2
        if not PLAIN[type(key)] then meet(self, key) end
        if not PLAIN[type(value)] then meet(self, value) end
      end
    else
      for _, field in ipairs(fields_of(t)) do contents[at + 1], contents[at + 2], at = field, t[field], at + 2 end
    end
    contents[start + 1], self.starts[t], self.size, self.copied = at, start, at, self.copied + 1
  end
end

-- The engine's own are most of them, and lead to no `self`.
local function add_globals(self, globals)
  local meta = metatable_of(globals)
  local given = meta and rawget(meta, "__index")
  for name, value in next, globals do
    if not (type(given) == "table" and rawequal(rawget(given, name), value)) then self:add(value) end
  end
end

local function is_new(self, value)
  local was_followed = self.followed[value]
  self.followed[value] = true
  return not was_followed
end

-- Copies all else that the functions and metatables which either has met can reach.
function Snapshot:follow()
  while self.leads[1] do
    local lead = table.remove(self.leads)
    if type(lead) == "table" then
      self:add(lead)
    elseif is_new(self, lead) then
      local _, deputed = origin.patron(lead)
      local info = debug.getinfo(lead, "Su")
      if deputed then
        self:add(deputed[1])
      elseif blame.script_file(info) then
        for index = 1, info.nups do self:add((select(2, debug.getupvalue(lead, index)))) end
        if is_new(self, getfenv(lead)) then add_globals(self, getfenv(lead)) end
      end
    end
  end
end

local function count(t)
  local keys = 0
  for _ in next, t do keys = keys + 1 end
  return keys
end

local function has_changed(t, contents, start)
  local last, is_table = contents[start + 1], type(t) == "table"
  for at = start + 2, last, 2 do
    local new
    if is_table then new = rawget(t, contents[at]) else new = t[contents[at]] end
    if not rawequal(contents[at + 1], new) then return true end
  end
  return is_table and not (count(t) == (last - start - 1) / 2 and rawequal(metatable_of(t) or false, contents[start]))
end

-- Only the keys that were added are removed, so a task that waits inside a loop over the table goes on as before.
local function put_back(t, contents, start)
  local meta, first, last = contents[start] or nil, start + 2, contents[start + 1]
  if type(t) ~= "table" then
    for at = first, last, 2 do t[contents[at]] = contents[at + 1] end
    return
  end
  for at = first, last, 2 do rawset(t, contents[at], contents[at + 1]) end
  if not rawequal(metatable_of(t), meta) then debug.setmetatable(t, meta) end
  if count(t) == (last - first + 1) / 2 then return end
  local old = {}
  for at = first, last, 2 do old[contents[at]] = true end
  for key in next, t do
    if not old[key] then rawset(t, key, nil) end
  end
end

function Snapshot:restore()
  for i = 1, self.copied do put_back(self.met[i], self.contents, self.starts[self.met[i]]) end
end

-- Puts back only what some behavior's `self` led to. Finding that out walks them all, so it waits for a change.
---@param spared table<table, true>? those that keep their changes
function Snapshot:restore_selves(spared)
  local changed, contents = {}, self.contents
  for i = 1, self.copied do
    local t = self.met[i]
    if has_changed(t, contents, self.starts[t]) then changed[t] = true end
  end
  if not next(changed) then return end
  local seen, waiting = {}, {}
  local function visit(value)
    if spared and spared[value] then return end
    if changed[value] then
      put_back(value, contents, self.starts[value])
      changed[value] = nil
    end
    if type(value) == "table" and not seen[value] then seen[value], waiting[#waiting + 1] = true, value end
  end
  for _, instance in next, instances.all do visit(instance.self) end
  while waiting[1] and next(changed) do
    for key, value in next, table.remove(waiting) do
      visit(key)
      visit(value)
    end
  end
end

return Snapshot
