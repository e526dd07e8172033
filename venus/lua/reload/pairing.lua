-- Works out which table, function and variable of one run of the files is which of another.
-- It follows names and keys from the roots. Where two ways disagree, the tables that are more alike win.
local birthmarks = require("venus.base.birthmarks").of
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local key_order = require("venus.base.key_order")
local types = require("venus.base.types")

local next, rawget, type, SCALARS = next, rawget, type, key_order.SCALARS
local GRADES, MOST_COMPARED, MOST_IN_SIGN = 10, 64, 64
local CERTAIN, PAIRED = GRADES + 1, { table = true, ["function"] = true }

---@class Pairing
---@field right table<any, any> by the left one
---@field left table<any, any>
---@field cell_of fun(fn: function, index: integer?): Cell
---@field admits fun(left: table, right: table): boolean
---@field code_of fun(fn: function): any the same for two functions that are the same in the files; nil for a builtin
---@field by_birthmark boolean? whether both sides come from the same files
---@field by_content boolean? whether a list's elements may have moved
---@field file_scope table<Cell, true> those that pair by name
---@field upvalues table<Cell, { name: string, of: function }> the other left ones that it has met
local Pairing = {}
Pairing.__index = Pairing

---@return Pairing
function Pairing.new(pairing)
  pairing.right, pairing.left, pairing.offers, pairing.sure, pairing.upvalues = {}, {}, {}, {}, {}
  for grade = 0, GRADES do pairing.offers[grade] = {} end
  return setmetatable(pairing, Pairing)
end

-- Whether it is the same in every run, and needs no pairing.
function Pairing.is_constant(value)
  return SCALARS[type(value)] or types.is_handle(value)
end

local is_constant = Pairing.is_constant

-- For two values of which neither is a table or a function. NaN is NaN.
function Pairing.are_equal(a, b)
  if rawequal(a, b) or type(a) == "number" and type(b) == "number" and a ~= a and b ~= b then return true end
  if type(a) ~= "cdata" or type(b) ~= "cdata" or types.name_of(a) ~= types.name_of(b) or types.is_handle(a) then
    return false
  end
  for _, field in ipairs(types.FIELDS[types.name_of(a)] or {}) do
    if not Pairing.are_equal(a[field], b[field]) then return false end
  end
  return types.name_of(a) ~= nil or tostring(a) == tostring(b)
end

local function grade_of(left, right)
  local alike, count = 0, 0
  for _, side in ipairs({ { left, right }, { right, left } }) do
    local most = count + MOST_COMPARED
    for key, value in next, side[1] do
      if count == most then break end
      local other, kind = rawget(side[2], key), type(value)
      local is_alike = Pairing.are_equal(value, other) or PAIRED[kind] and kind == type(other)
      if is_constant(key) then alike, count = alike + (is_alike and 1 or 0), count + 1 end
    end
  end
  return count == 0 and GRADES or 1 + math.floor((GRADES - 1) * alike / count)
end

function Pairing:accept(left, right)
  if self.right[left] or self.left[right] then return end
  self.right[left], self.left[right] = right, left
  table.insert(self.sure, left)
end

-- `grade` is `CERTAIN` where the way to them cannot have changed, and 0 where it is the most likely to.
function Pairing:offer(left, right, grade)
  local kind = type(left)
  if kind ~= type(right) or rawequal(left, right) or is_constant(left) or kind == "nil" then return end
  if self.right[left] or self.left[right] then return end
  if kind == "function" then
    local code = self.code_of(left, right)
    if not code or code ~= self.code_of(right, left) then return end
    if self.by_birthmark and birthmarks[left] and birthmarks[left] ~= birthmarks[right] then return end
    grade = grade or GRADES
  elseif kind ~= "table" or not self.admits(left, right) then
    return
  elseif self.by_birthmark and (birthmarks[left] or birthmarks[right]) ~= (birthmarks[right] or birthmarks[left]) then
    return
  end
  if grade == CERTAIN then return self:accept(left, right) end
  table.insert(self.offers[grade or grade_of(left, right)], { left, right })
end

function Pairing:offer_roots(left, right)
  self:offer(left, right, CERTAIN)
end

---@param immutable boolean?
function Pairing:join_cells(left, right, immutable)
  if self.right[left] or self.left[right] then return end
  self.right[left], self.left[right] = right, left
  -- An edit may point a constant at another table, so there it has to compete with the other ways.
  self:offer(cells.get(left), cells.get(right), not immutable and 0 or self.by_birthmark and CERTAIN or nil)
end

-- Each gives what an element is known by.
local function content_of(self, value)
  if type(value) == "function" then
    local parts = { tostring(self.code_of(value)) }
    for _, cell in key_order.entries(closures.cells(value, self.cell_of)) do
      local held = not self.file_scope[cell] and cells.get(cell)
      if type(held) == "table" then held = rawget(held, "id") or rawget(held, "name") or rawget(held, "key") end
      if type(held) == "string" then parts[#parts + 1] = held end
    end
    return table.concat(parts, "\0")
  end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in key_order.entries(value) do
    if #parts == MOST_IN_SIGN or not SCALARS[type(key)] then break end
    local shown = type(item) == "function" and tostring(self.code_of(item)) or SCALARS[type(item)] and tostring(item)
    parts[#parts + 1] = tostring(key) .. "=" .. (shown or type(item))
  end
  return table.concat(parts, "\0")
end

local SIGNS = { content_of }
for _, key in ipairs({ "id", "name", "key", 1 }) do
  table.insert(SIGNS, function(_, value)
    return type(value) == "table" and SCALARS[type(rawget(value, key))] and rawget(value, key) or nil
  end)
end
table.insert(SIGNS, function(self, value)
  if type(value) ~= "table" then return type(value) == "function" and self.code_of(value) end
  local parts = {}
  for key, item in key_order.entries(value) do
    if type(key) == "string" and type(item) == "string" then parts[#parts + 1] = key .. "=" .. item end
  end
  return parts[1] and table.concat(parts, "\0")
end)
-- What is left pairs in order, if as much is left on each side.
table.insert(SIGNS, function(_, value) return type(value) end)

-- Whether an edit has put one in the other's place, as opposed to renaming it.
local function are_strangers(a, b)
  if type(a) ~= "table" then return false end
  local key = rawget(a, "id") and "id" or rawget(a, "name") and "name" or "key"
  return not rawequal(rawget(a, key), rawget(b, key)) and grade_of(a, b) < GRADES / 2
end

local function grouped(self, values, sign, taken)
  local groups = {}
  for _, value in ipairs(values) do
    local key = not taken[value] and sign(self, value)
    if key and key == key then
      groups[key] = groups[key] or {}
      table.insert(groups[key], value)
    end
  end
  return groups
end

-- Pairs the members of two lists, or two tables' keys, by what they hold. Calls `visit(left, right)` for each pair.
function Pairing:align(lefts, rights, visit)
  local taken = {}
  for rank, sign in ipairs(lefts[1] and rights[1] and SIGNS or {}) do
    local others = grouped(self, rights, sign, taken)
    for key, group in pairs(grouped(self, lefts, sign, taken)) do
      local other = others[key] or {}
      for i = 1, (rank == 1 or #group == #other) and math.min(#group, #other) or 0 do
        taken[group[i]], taken[other[i]] = true, true
        if rank < #SIGNS or not are_strangers(group[i], other[i]) then visit(group[i], other[i]) end
      end
    end
  end
end

-- The number of its elements, if its whole keys are 1 to that and no others.
---@return integer?
function Pairing.length_of(t)
  local count, most = 0, 0
  for key in next, t do
    if type(key) == "number" and key % 1 == 0 then
      if key < 1 then return nil end
      count, most = count + 1, math.max(most, key)
    end
  end
  return count == most and count or nil
end

local function elements_of(t, length)
  local list = {}
  for i = 1, length do
    if PAIRED[type(rawget(t, i))] then list[#list + 1] = rawget(t, i) end
  end
  return list
end

local function open_table(self, left, right)
  local length = self.by_content and Pairing.length_of(left) or 0
  local other_length, keys, other_keys = length > 0 and Pairing.length_of(right), {}, {}
  if other_length then
    self:align(elements_of(left, length), elements_of(right, other_length), function(a, b) self:offer(a, b) end)
  end
  for key, value in next, left do
    local counterpart = self.right[key] or key
    if not is_constant(key) and type(rawget(right, counterpart)) == "nil" then
      keys[#keys + 1] = key
    elseif not (other_length and type(key) == "number" and key % 1 == 0) then
      self:offer(value, rawget(right, counterpart))
    end
  end
  for key in next, keys[1] and right or keys do
    if not is_constant(key) and type(rawget(left, self.left[key] or key)) == "nil" then
      other_keys[#other_keys + 1] = key
    end
  end
  self:align(keys, other_keys, function(a, b)
    if type(a) == "cdata" then self.right[a], self.left[b] = b, a else self:offer(a, b) end
    self:offer(rawget(left, a), rawget(right, b))
  end)
  self:offer(debug.getmetatable(left), debug.getmetatable(right))
end

local function open_function(self, left, right)
  local others = closures.cells(right, self.cell_of)
  for name, cell in pairs(closures.cells(left, self.cell_of)) do
    local other = others[name]
    if not self.file_scope[cell] then self.upvalues[cell] = self.upvalues[cell] or { name = name, of = left } end
    -- Those of file scope have been paired by name. Any that is left has moved into a block or out of one.
    if other and not (self.file_scope[cell] and self.file_scope[other]) then
      self:join_cells(cell, other, closures.is_immutable(left, name) or closures.is_immutable(right, name))
    end
  end
end

-- Takes those that no other offer stands against. Failing any, those that are the only chance of one side.
local function settle(self, grade)
  local offers, first, torn = {}, {}, {}
  for _, offer in ipairs(self.offers[grade]) do
    local left, right = offer[1], offer[2]
    if not (self.right[left] or self.left[right]) then
      offers[#offers + 1], first[left], first[right] = offer, first[left] or right, first[right] or left
      torn[left], torn[right] = torn[left] or first[left] ~= right, torn[right] or first[right] ~= left
    end
  end
  for most = 0, 2 do
    for _, offer in ipairs(self.sure[1] and {} or offers) do
      if (torn[offer[1]] and 1 or 0) + (torn[offer[2]] and 1 or 0) <= most then self:accept(offer[1], offer[2]) end
    end
  end
  self.offers[grade] = offers
end

function Pairing:finish()
  repeat
    while self.sure[1] do
      local left = table.remove(self.sure)
      local open = type(left) == "table" and open_table or open_function
      open(self, left, self.right[left])
    end
    for grade = GRADES, 0, -1 do
      if self.offers[grade][1] and not self.sure[1] then settle(self, grade) end
    end
  until not self.sure[1]
end

return Pairing
