-- Names a file's functions and locals, and finds each function again in another version of the file.
local util = require("jit.util")
local bytecode = require("venus.code.bytecode")
local closures = require("venus.code.closures")
local internals = require("venus.code.internals")
local statements = require("venus.code.statements")

local blank, digest = statements.blank, statements.digest
local MOST_OWNERS = 20

-- All but `name` are digests, so a save that has them has no code.
---@class Origin
---@field name string? what it is stored in, or "Every()" for an argument of that
---@field place string? its whole path, and the strings beside it
---@field head string? that, and the numbers beside it
---@field text string?
---@field shape string? its text, less numbers and strings

---@class Listing
---@field locals table<string, true>? the names of the file's own scope

local outline = {}

---@param value Expression
local function locate(origin, value)
  local path, owner, beside = { value.stored or "" }, value.owner, ""
  while owner and #path < MOST_OWNERS do
    if owner.written then -- A call: where its result goes is no part of the name.
      path[#path + 1], beside = owner.strings, owner.written
      break
    end
    local is_named = owner.stored and owner.stored ~= "[]"
    path[#path + 1] = owner.is_table and (is_named and owner.stored or owner.strings) or blank(owner.text)
    owner = owner.is_table and owner.owner
  end
  origin.name, origin.place = path[1], digest(table.concat(path, "\0"))
  origin.head = digest(origin.place .. beside)
end

-- The chunk's locals that last to its end, by slot. One that a later one hides has a number after its name.
local function file_scope_of(clean)
  local variables, last, found, counts = internals.variables(clean), 0, {}, {}
  for _, variable in ipairs(variables) do last = math.max(last, variable.after) end
  local i = {}
  for pc = last, math.huge do
    if not bytecode.read(clean, pc, i) then break end
    if i.to and i.to < last and i.op ~= "UCLO" or i.op == "UCLO" and i.to <= pc then return {} end -- It is a loop's.
  end
  for _, variable in ipairs(variables) do
    if variable.after == last then
      counts[variable.name] = (counts[variable.name] or 0) + 1
      variable.key = variable.name .. (counts[variable.name] > 1 and "#" .. counts[variable.name] or "")
      found[#found + 1] = variable
    end
  end
  return found
end

---@param listing Listing
local function describe(listing, protos, numbers, number)
  local clean, origin, made_at = protos[number], listing[number], {}
  local lines, functions = statements.read(clean, listing, function(pc, i)
    if i.op == "FNEW" then made_at[i.c] = pc end
  end)
  local file_scope = number == 1 and file_scope_of(clean) or {}
  for _, variable in ipairs(file_scope) do listing.locals[variable.key] = true end
  local text = table.concat(lines, "\n")
  lines = { text }
  for _, value in ipairs(functions) do
    local inner = listing[numbers[util.funck(clean, -value.inner - 1)]]
    locate(inner, value)
    lines[#lines + 1] = inner.text
    for _, variable in ipairs(inner.upvalues) do
      local declared = variable and file_scope[variable.slot + 1]
      -- A local function comes into scope only after it is made.
      if declared and declared.first <= made_at[value.inner] + 1 then variable.file_scope = declared.key end
    end
  end
  origin.text, origin.shape = digest(table.concat(lines)), digest(blank(text))
end

---@param code Code
---@return Listing
function outline.of(code)
  local listing = closures.listing(code)
  if listing.locals then return listing end
  listing.locals = {}
  local protos, numbers = closures.flatten(bytecode.clean(code.chunk), {}), {}
  for number, proto in ipairs(protos) do numbers[proto] = number end
  -- Nothing is ever looked for in a chunk that has no functions, however long it is.
  for number = protos[2] and #protos or 0, 1, -1 do describe(listing, protos, numbers, number) end
  return listing
end

local function has_no_name(origin)
  return origin.name:sub(-2) == "()" or origin.name == "[]"
end

-- From the surest sign to the least. Functions that are alike in the first are as good as each other.
local SIGNS = {
  function(origin) return origin.head .. origin.text end,
  function(origin) return origin.place .. origin.text end,
  function(origin) return origin.head end,
  function(origin) return origin.place .. origin.shape end,
  function(origin) return origin.place end,
  function(origin) return origin.name .. origin.text end,
  function(origin) return has_no_name(origin) and origin.name .. origin.shape end,
}

local function by_parent(listing)
  local inside = {}
  for number = 2, #listing do
    local parent = listing[number].parent
    inside[parent] = inside[parent] or {}
    table.insert(inside[parent], listing[number])
  end
  return inside
end

local function grouped(origins, sign, taken)
  local groups = {}
  for _, origin in ipairs(origins) do
    local key = not taken[origin] and sign(origin)
    if key then
      groups[key] = groups[key] or {}
      table.insert(groups[key], origin)
    end
  end
  return groups
end

-- Gives each function's counterpart by its old number. It has none if it is gone, or if two could be it.
---@param old Listing
---@param new Listing
---@return table<integer, Origin>
function outline.match(old, new)
  local found, taken, old_inside, new_inside = { new[1] }, {}, by_parent(old), by_parent(new)
  for number = 1, #old do
    local before, after = old_inside[number], found[number] and new_inside[found[number].number]
    for rank, sign in ipairs(before and after and SIGNS or {}) do
      local candidates = grouped(after, sign, taken)
      for key, alike in pairs(grouped(before, sign, taken)) do
        local others = candidates[key]
        local is_clear = others and (rank == 1 or #alike == 1 and #others == 1)
        for i, origin in ipairs(is_clear and alike or {}) do
          local other = others[i] or others[1]
          found[origin.number], taken[origin], taken[other] = other, true, true
        end
      end
    end
  end
  return found
end

return outline
