-- Warns of what an edited module starts over without. The chunks of its unedited users do not get to register it again.
local blame = require("venus.base.blame")
local builtins = require("venus.saving.builtins")
local carried = require("venus.saving.carried")
local closures = require("venus.saving.closures")
local python = require("venus.base.python")
local code_names = require("venus.scripts.code_names")
local key_order = require("venus.base.key_order")

local ghosts = carried.ghosts
local LONGEST_PATH, SCALARS = 80, key_order.SCALARS
local MOST_DATA = 5000 -- A warning is not worth the memory that a restore needs.

-- A value with nothing inside it. An edit may rename or move what holds it, so it goes by its key and not by its path.
---@class Datum
---@field path string
---@field key string
---@field fact string the key and the value
---@field variable boolean whether it is a local's, and not a table's

-- What one version of a module's file scope leads to.
---@class Contents
---@field data Datum[] nearest first
---@field guests table<string, integer> by script: the number of one of its functions

local function brief(scalar)
  return (tostring(scalar):sub(1, LONGEST_PATH))
end

local function path_below(path, key)
  if #path > LONGEST_PATH then return path end
  if not SCALARS[type(key)] then return path .. "[...]" end
  return path == "" and brief(key) or path .. "." .. brief(key)
end

-- Gives the cells by name if it is the module's own, whether it runs or is from the save.
local function cells_of(fn, name, script)
  if ghosts[fn] then return ghosts[fn].script == name and ghosts[fn].cells end
  if not script or getfenv(fn) ~= script.env then return nil end
  local cells = {}
  for index, each in ipairs(closures.upvalues(script, fn)) do
    if each then cells[each] = { fn = fn, index = index } end
  end
  return cells
end

---@param script Script? unless the values are from the save
---@return Contents
local function contents_of(name, value, globals, script)
  local data, guests, queue, seen = {}, {}, {}, {}
  local function meet(path, key, held, variable)
    local kind = type(held)
    if kind == "function" or kind == "table" and next(held) ~= nil then
      local is_foreign = kind == "table" and (ghosts[held] or (code_names.script_returning(held) or name) ~= name)
      if not (seen[held] or is_foreign) then queue[#queue + 1], seen[held] = { held, path }, true end
    elseif kind ~= "nil" and type(key) ~= "function" and #data < MOST_DATA then
      key = SCALARS[type(key)] and brief(key) or ""
      local fact = key .. "=" .. (SCALARS[kind] and brief(held) or kind)
      data[#data + 1] = { path = path, key = key, fact = fact, variable = variable }
    end
  end
  meet("M", "M", value, true)
  seen[globals] = true
  for key, held in key_order.entries(globals) do
    if not (script and builtins.is_untouched(nil, script, builtins.GLOBALS, key, held)) then
      meet(path_below("", key), key, held, false)
    end
  end
  for _, item in ipairs(queue) do
    local holder, path = item[1], item[2]
    if type(holder) == "table" then
      for key, held in key_order.entries(holder) do
        if not SCALARS[type(key)] then meet(path, nil, key, true) end
        meet(path_below(path, key), key, held, false)
      end
      meet(path, nil, debug.getmetatable(holder), true)
    else
      local ghost = ghosts[holder]
      if ghost and ghost.index then guests[ghost.script] = guests[ghost.script] or ghost.index end
      for key, cell in key_order.entries(cells_of(holder, name, script) or {}) do
        meet(key, key, select(2, debug.getupvalue(cell.fn, cell.index)), true)
      end
    end
  end
  return { data = data, guests = guests }
end

---@param module Saved
---@param reader Reader
local function saved_contents(module, reader)
  local scope, globals = reader:inert(module.ids[2]), {}
  for _, t in next, type(rawget(scope, "tables")) == "table" and rawget(scope, "tables") or {} do
    if type(t) == "table" and ghosts[t] and ghosts[t].name == builtins.GLOBALS then globals = t end
  end
  return contents_of(module.name, rawget(scope, "value"), globals)
end

---@param script Script
local function data_in(script)
  return script.loaded and not script.freed and contents_of(script.name, script.value, script.env, script).data or {}
end

local function tally(data, field)
  local counts = {}
  for _, datum in ipairs(data) do counts[datum[field]] = (counts[datum[field]] or 0) + 1 end
  return setmetatable(counts, { __index = function() return 0 end })
end

-- The path of an entry that the module now lacks, or of a value that its users' chunks set again in their dry run.
---@param saved Datum[]
---@param module Saved
local function lost_path(saved, module)
  local fresh = data_in(module.script)
  if #fresh == MOST_DATA then return nil end
  local keys, paths, facts = tally(fresh, "key"), tally(fresh, "path"), tally(fresh, "fact")
  local saved_keys, saved_facts = tally(saved, "key"), tally(saved, "fact")
  local set_again = tally(data_in(module.dry_run), "fact")
  for _, each in ipairs(saved) do
    local is_missing = not each.variable and saved_keys[each.key] > keys[each.key] and paths[each.path] == 0
    local witness = is_missing and saved_facts or set_again
    if witness[each.fact] > facts[each.fact] then return each.path end
  end
end

---@param saved Saved
local function requires(saved, name)
  for _, each in ipairs(saved.record.requires) do
    if each == name then return true end
  end
end

-- Directly, or through other edited modules.
---@param all Saved[]
local function has_unedited_user(module, all)
  local queue, seen = { module }, { [module] = true }
  for _, required in ipairs(queue) do
    for _, saved in ipairs(all) do
      if saved.script and not seen[saved] and requires(saved, required.name) then
        if not saved.edited then return true end
        queue[#queue + 1], seen[saved] = saved, true
      end
    end
  end
end

local function tell(module, place, what)
  python.ask("warn", place.file, place.line, module.script.path
    .. " was edited since the save, and starts over without " .. what .. " to that module in Script.OnReload too")
end

---@param module Saved
---@param all Saved[]
local function examine(module, all, reader)
  local contents = saved_contents(module, reader)
  for _, saved in ipairs(all) do
    local number = reader.same[saved.name] and contents.guests[saved.name]
    if number and not saved.script.on_reload and requires(saved, module.name) then
      tell(module, blame.start_of(closures.make(saved.script, number), saved.script), "this function; give it")
    end
  end
  local path = lost_path(contents.data, module)
  if path then
    local what = ('data that it had, such as "%s"; if a script registered that, give it'):format(path)
    tell(module, blame.start_of(nil, module.script), what)
  end
end

-- Call it once the functions of `Script.OnReload` have had their chance.
---@param all Saved[]
---@param reader Reader
return function(all, reader)
  for _, saved in ipairs(all) do
    if saved.script and saved.edited and has_unedited_user(saved, all) then examine(saved, all, reader) end
  end
end
