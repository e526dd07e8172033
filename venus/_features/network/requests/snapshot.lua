-- Copies of scripts' tables and vectors, which are put back in place, so that each keeps its identity.
local types = require("venus.base.types")

local metatable_of, next, rawequal, type = debug.getmetatable, next, rawequal, type

-- The contents lie in one list, so that a copy takes less memory than its original.
---@class Snapshot
---@field seen table<any, true>
---@field tables table[] in the order of their contents
---@field contents any[] for each: its metatable, where its pairs end, and those
---@field vectors any[][] for each of their fields: the vector, the field's name and its number
local Snapshot = {}
Snapshot.__index = Snapshot

function Snapshot.new()
  return setmetatable({ seen = {}, tables = {}, contents = {}, vectors = {}, copied = 0, size = 0 }, Snapshot)
end

local function meet(self, value, kind)
  if self.seen[value] then return end
  if kind == "table" then
    self.tables[#self.tables + 1], self.seen[value] = value, true
    return
  end
  local fields, vectors = types.FIELDS[types.name_of(value)], self.vectors
  if not fields then return end
  self.seen[value] = true
  for _, field in ipairs(fields) do vectors[#vectors + 1] = { value, field, value[field] } end
end

-- Copies a table and all that its keys and values lead to, but nothing twice.
function Snapshot:add(root)
  meet(self, root, "table")
  local tables, contents = self.tables, self.contents
  while self.copied < #tables do
    local t, start = tables[self.copied + 1], self.size
    local at = start + 2
    contents[start + 1], contents[at] = metatable_of(t) or false, 0
    for key, value in next, t do
      contents[at + 1], contents[at + 2], at = key, value, at + 2
      local key_kind, kind = type(key), type(value)
      if key_kind == "table" or key_kind == "cdata" then meet(self, key, key_kind) end
      if kind == "table" or kind == "cdata" then meet(self, value, kind) end
    end
    contents[start + 2], self.size, self.copied = at, at, self.copied + 1
  end
end

local function count(t)
  local keys = 0
  for _ in next, t do keys = keys + 1 end
  return keys
end

-- Only the keys that were added are removed, so a task that waits inside a loop over the table goes on as before.
local function put_back(t, contents, first, last)
  for at = first, last, 2 do rawset(t, contents[at], contents[at + 1]) end
  if count(t) == (last - first + 1) / 2 then return end
  local old = {}
  for at = first, last, 2 do old[contents[at]] = true end
  for key in next, t do
    if not old[key] then rawset(t, key, nil) end
  end
end

function Snapshot:restore()
  local contents, start = self.contents, 0
  for i = 1, self.copied do
    local t, meta, last = self.tables[i], contents[start + 1] or nil, contents[start + 2]
    put_back(t, contents, start + 3, last)
    if not rawequal(metatable_of(t), meta) then debug.setmetatable(t, meta) end
    start = last
  end
  for _, each in ipairs(self.vectors) do each[1][each[2]] = each[3] end
end

return Snapshot
