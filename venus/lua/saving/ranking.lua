-- Sorts keys that have no order of their own, such as tables, by what they hold, so that equal games hash alike.
local key_order = require("venus.base.key_order")
local statements = require("venus.code.statements")

local MOST_OUTLINED, LONGEST, SCALARS = 200, 200, key_order.SCALARS

-- Many keys may share one long string, which is then digested once, and copied for none.
local function brief(digests, value)
  local text = tostring(value)
  if #text <= LONGEST then return text end
  digests[text] = digests[text] or statements.digest(text)
  return digests[text]
end

local function joined(parts)
  local text = table.concat(parts, ",")
  return #text > LONGEST and statements.digest(text) or text
end

-- What tells apart two keys that nothing else refers to.
local function summary(digests, value)
  if type(value) ~= "table" then
    return key_order.covers(value) and type(value) ~= "cdata" and brief(digests, value) or ""
  end
  local parts = {}
  for _, key in ipairs(key_order.keys(value, 0)) do
    local held = rawget(value, key)
    if SCALARS[type(key)] and SCALARS[type(held)] then
      parts[#parts + 1] = brief(digests, key) .. "=" .. brief(digests, held)
    end
  end
  return joined(parts)
end

-- The same for keys whose summaries agree: the first of all that they lead to, nearest first.
local function outline(writer, digests, key, held)
  local parts, queue, at = {}, { key, held }, 1
  local function add(value)
    if #queue < MOST_OUTLINED and type(value) ~= "nil" then queue[#queue + 1] = value end
  end
  while at <= #queue do
    local value = queue[at]
    local kind, builtin = type(value), writer.builtins[value]
    local origin = kind == "function" and writer:locate(value)
    parts[at] = kind
    if writer.ids[value] or builtin then
      parts[at] = "@" .. (writer.ids[value] or builtin[2])
    elseif SCALARS[kind] or kind == "cdata" then
      parts[at] = ("%s %s"):format(brief(digests, value), key_order.ordinals[value] or "")
    elseif origin then
      parts[at] = origin.listing.script .. " " .. origin.number
      for index, variable in ipairs(origin.upvalues) do
        if variable then add((select(2, debug.getupvalue(value, index)))) end
      end
    elseif kind == "table" and #queue < MOST_OUTLINED then
      for _, field in ipairs(key_order.keys(value, 0)) do
        if key_order.is_lasting(field) then
          add(field)
          add(rawget(value, field))
        end
      end
      add(debug.getmetatable(value))
    end
    at = at + 1
  end
  return joined(parts)
end

---@param writer Writer
---@param keys { table: table, [integer]: any } of that table
return function(writer, keys)
  local ranks, digests, ids = {}, {}, writer.ids
  for _, key in ipairs(keys) do
    local own = type(key) == "cdata" and tostring(key) or summary(digests, key)
    ranks[key] = ids[key] or own .. "|" .. summary(digests, rawget(keys.table, key))
  end
  local outlines = {}
  local function outline_of(key)
    outlines[key] = outlines[key] or outline(writer, digests, key, rawget(keys.table, key))
    return outlines[key]
  end
  table.sort(keys, function(a, b)
    if ranks[a] ~= ranks[b] or rawequal(a, b) then return key_order.before(ranks[a], ranks[b]) end
    return outline_of(a) < outline_of(b)
  end)
end
