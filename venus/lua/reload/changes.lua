-- Tells what differs between two runs of the files that have been paired.
local Pairing = require("venus.reload.pairing")

local next, rawget, type = next, rawget, type
local TO_A_CLASS = { class = true, __class = true, super = true, __index = true }

---@class Changes
---@field pairing Pairing
---@field deep table<table, true> the left tables in which anything differs, at any depth
local Changes = {}
Changes.__index = Changes

-- Whether the right value is the left one still. What is inside a table makes no difference here.
function Changes:is_same(left, right)
  local counterpart = self.pairing.right[left]
  if counterpart and type(left) ~= "cdata" then return rawequal(counterpart, right) end
  return Pairing.are_equal(left, right)
end

function Changes:is_same_throughout(left, right)
  return self:is_same(left, right) and not self.deep[left]
end

-- What the right table has under the counterpart of a left key, and that key.
function Changes:across(right, key)
  key = self.pairing.right[key] or key
  return rawget(right, key), key
end

local function differs(self, left, right)
  local count = 0
  for key, value in next, left do
    if not self:is_same(value, (self:across(right, key))) then return true end
    count = count + 1
  end
  for _ in next, right do count = count - 1 end
  return count ~= 0 or not self:is_same(debug.getmetatable(left), debug.getmetatable(right))
end

---@param pairing Pairing one that has finished
---@return Changes
function Changes.new(pairing)
  local self, holders, pending = setmetatable({ pairing = pairing, deep = {} }, Changes), {}, {}
  for left, right in pairs(pairing.right) do
    if type(left) == "table" then
      if differs(self, left, right) then pending[#pending + 1], self.deep[left] = left, true end
      for key, value in next, left do
        -- A change to a class is none to its instances.
        local is_part = type(value) == "table" and not (TO_A_CLASS[key] or rawequal(value, debug.getmetatable(left)))
        if is_part then holders[value] = { left, holders[value] } end
      end
    end
  end
  while pending[1] do
    local link = holders[table.remove(pending)]
    while link do
      if not self.deep[link[1]] then pending[#pending + 1], self.deep[link[1]] = link[1], true end
      link = link[2]
    end
  end
  return self
end

-- Whether the elements of two lists differ, at any depth.
function Changes:has_other_elements(left, right, length)
  if Pairing.length_of(right) ~= length then return true end
  for index = 1, length do
    if not self:is_same_throughout(rawget(left, index), rawget(right, index)) then return true end
  end
  return false
end

return Changes
