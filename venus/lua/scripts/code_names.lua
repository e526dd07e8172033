-- Names the functions, and the tables with functions, that a chunk has left at file scope, so that a save can find
-- them again after an edit. A name is a path such as "local Enemy.attack", "return.Update" or "global spawn".
local getfenv, getupvalue, next, rawget, type = getfenv, debug.getupvalue, next, rawget, type
local find, gmatch = string.find, string.gmatch -- LuaJIT's own, which never poll.

-- Code lies near the roots. These bounds keep a script's large data from costing it time to load.
local MOST_VISITS, MOST_ENTRIES = 5000, 1000
local METATABLE = "(metatable)"

local code_names = {
  VALUE = "return", -- The path of what a chunk returned.
}

-- The script's name, then the path, with a NUL between them.
---@type table<function|table, string>
local named = setmetatable({}, { __mode = "k" })
local TRUSTED = _G

function code_names.set(value, script_name, path)
  named[value] = script_name .. "\0" .. path
end

-- The name of the script and the path, if it has one.
---@return string?, string?
function code_names.of(value)
  local name = named[value]
  if not name then return nil end
  local split = find(name, "\0", 1, true)
  return name:sub(1, split - 1), name:sub(split + 1)
end

-- The name of the script whose chunk made and returned it, if any.
---@return string?
function code_names.script_returning(value)
  local script_name, path = code_names.of(value)
  return path == code_names.VALUE and script_name or nil
end

local function is_scripted(value)
  return type(value) == "function" and getfenv(value) ~= TRUSTED
end

-- Gives the steps that lead on from a table, sorted, and whether it is a class.
local function fields_of(t)
  local steps, is_class, entries = {}, rawget(t, "__index") ~= nil, 0
  for key, value in next, t do
    entries = entries + 1
    if entries > MOST_ENTRIES then break end
    if type(value) == "table" or type(value) == "function" then
      is_class = is_class or type(value) == "function"
      if type(key) == "string" and #key <= 100 and find(key, "^[%w_ :-]+$") then
        steps[#steps + 1] = key
      elseif type(key) == "number" and key % 1 == 0 and key >= 0 and key < 2 ^ 31 then
        steps[#steps + 1] = "#" .. key
      end
    end
  end
  table.sort(steps)
  return steps, is_class
end

local function step_from(value, step)
  if type(value) == "function" then
    for index = 1, is_scripted(value) and debug.getinfo(value, "u").nups or 0 do
      local name, held = getupvalue(value, index)
      if "(" .. name .. ")" == step then return held end
    end
  elseif type(value) == "table" then
    if step == METATABLE then return getmetatable(value) end
    return rawget(value, step:byte() == 35 and tonumber(step:sub(2)) or step) -- "#"
  end
end

-- Calls `visit(path, value, is_class)` for each function and table that the script's file scope leads to,
-- nearest first. Gives the values at which the paths start.
---@param script Script
local function walk(script, visit)
  local roots, queue, seen = {}, {}, { [script.env] = true, [script.engine] = true }
  for _, value in next, script.engine do seen[value] = true end

  local function meet(path, value)
    if (type(value) == "table" or is_scripted(value)) and not seen[value] and not named[value] then
      queue[#queue + 1], queue[#queue + 2], seen[value] = path, value, true
    end
  end
  local function root(path, value)
    roots[path] = roots[path] or value
    meet(path, value)
  end

  root(code_names.VALUE, script.value)
  for _, step in ipairs((fields_of(script.env))) do root("global " .. step, step_from(script.env, step)) end
  root("on_reload", script.on_reload)
  local at = 1
  while queue[at] and at < 2 * MOST_VISITS do
    local path, value = queue[at], queue[at + 1]
    if type(value) == "table" then
      local steps, is_class = fields_of(value)
      visit(path, value, is_class or rawequal(value, script.value))
      for _, step in ipairs(steps) do meet(path .. "." .. step, step_from(value, step)) end
      meet(path .. "." .. METATABLE, getmetatable(value))
    else
      visit(path, value, true)
      for index = 1, debug.getinfo(value, "u").nups do
        local name, held = getupvalue(value, index)
        -- The upvalues of the script's own functions are mostly its file-scope locals, whichever function has them.
        if script.guards[name] then held = nil end
        if getfenv(value) == script.env and not roots["local " .. name] then
          root("local " .. name, held)
        else
          meet(path .. ".(" .. name .. ")", held)
        end
      end
    end
    at = at + 2
  end
  return roots
end

-- Call it when the chunk has run.
---@param script Script
function code_names.note(script)
  local roots = walk(script, function(path, value, is_code)
    if is_code then code_names.set(value, script.name, path) end
  end)
  script.roots = setmetatable(roots, { __mode = "v" })
end

-- What that path leads to in a script whose chunk has just run.
---@param script Script
function code_names.find(script, path)
  local steps = gmatch(path, "[^.]+")
  local value = script.roots[steps() or ""]
  for step in steps do value = step_from(value, step) end
  return value
end

return code_names
