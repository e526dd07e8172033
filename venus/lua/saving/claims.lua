-- Tells an edited script's classes, which a restore finds again by name, from a behavior's data that merely holds a
-- function. Both have landmarks.
local code_names = require("venus.scripts.code_names")

local ROOT = 1

-- The things that are a script's whole value, a metatable, or what one inherits from.
---@param reader Reader
local function classes_in(reader)
  local heap, classes = reader.heap, {}
  for id, name in pairs(reader.names) do classes[id] = name.path == code_names.VALUE end
  for id, head in ipairs(reader.heads) do
    if reader:kind(id) == "T" and reader:is_reference(head, 1) then classes[heap[head + 1]] = true end
  end
  for at = 1, #heap - 1 do
    if heap[at] == "__index" then classes[heap[at + 1]] = true end
  end
  return classes
end

-- The tables that the behaviors' records lead to, by way of data alone.
---@param reader Reader
local function held_by_behaviors(reader)
  local classes, held, queue = classes_in(reader), {}, { ROOT }
  local function meet(id)
    local name = reader.names[id]
    if not (held[id] or classes[id]) and reader:kind(id) == "T" and (not name or reader.edited[name.script]) then
      queue[#queue + 1], held[id] = id, true
    end
  end
  for _, id in ipairs(queue) do reader:each_reference(id, meet) end
  return held
end

local function is_class(t)
  return rawget(t, "__index") ~= nil or code_names.script_returning(t) ~= nil
end

-- At any depth, functions and classes aside.
local function has_same_data(saved, fresh)
  local queue, seen = { { saved, fresh } }, { [saved] = true }
  for _, pair in ipairs(queue) do
    for key, value in next, pair[1] do
      local kind, other = type(value), rawget(pair[2], key)
      if kind ~= "function" and kind ~= type(other) then return false end
      if kind == "table" then
        if not (seen[value] or is_class(value)) then queue[#queue + 1], seen[value] = { value, other }, true end
      elseif kind ~= "function" and value ~= other then
        return false
      end
    end
    for key, value in next, pair[2] do
      if type(value) ~= "function" and type(rawget(pair[1], key)) == "nil" then return false end
    end
  end
  return true
end

-- Gives a function that says whether a thing has to be made from the save, though the edited chunk made `fresh`.
---@param reader Reader
---@return fun(id: integer, fresh: table): boolean
return function(reader)
  local held = nil
  return function(id, fresh)
    if reader.names[id].path == code_names.VALUE then return false end
    held = held or held_by_behaviors(reader)
    return held[id] and not has_same_data(reader:inert(id), fresh)
  end
end
