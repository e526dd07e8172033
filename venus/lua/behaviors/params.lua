-- Turns what a scene or a prefab wrote into the values that a script has declared.
local blame = require("venus.base.blame")
local param_types = require("venus.scripts.param_types")
local python = require("venus.base.python")
local objects = require("venus.base.objects")
local wire = require("venus.base.wire")

local find, match, sub = string.find, string.match, string.sub -- LuaJIT's own, which never poll.
local NONE, MOST_STRAYS, LONGEST_NAME = {}, 100, 80
local PLACE = "^(%d+) (%d+) ([^\2]*)\2([^\1]*)" -- As `attachment_of` in _vm/requests/prefabs.py writes it.

local params = {}

-- Where a param was written, and the text of a number or a boolean. Python's params have only their declaration.
---@param attachment Attachment
---@param param Param
local function written(attachment, name, param)
  local _, last = find(attachment.places or "", "\1" .. tostring(name) .. "\2", 1, true)
  local line, column, file, text = match(last and attachment.places or "", PLACE, (last or 0) + 1)
  if line then return { file = file, line = tonumber(line), column = tonumber(column) }, text end
  return { file = attachment.file or param.file, line = attachment.line or param.line }
end

local function warn(place, message)
  python.ask("warn_once", place.file, place.line, place.column or 1, "warning: " .. message)
end

---@param script Script
local function undeclared(script, name)
  local names = {}
  for i, param in ipairs(script.params) do names[i] = param.name end
  local advice = type(name) == "string" and python.ask("suggest", sub(name, 1, LONGEST_NAME), table.concat(names, " "))
  return script.path .. " declares no param " .. param_types.show(name) .. (advice or "")
end

-- Logs the warnings, such as for an unquoted `no`, that hold only where a script has not said what it wants.
---@param attachment Attachment
---@param script Script?
function params.voice_doubts(attachment, script)
  local named = script and script.param_named or NONE
  for _, doubt in ipairs(wire.decode(attachment.doubts)) do
    if not named[doubt[1]] then python.ask("warn_once", unpack(doubt, 2)) end
  end
end

-- Warns once of each name that a script passes to another which declares others.
---@param script Script
function params.check_passed(script, passed)
  for name in next, passed do
    if not script.param_named[name] and type(name) == "string" then
      local strays, key = script.strays or { 0 }, sub(name, 1, LONGEST_NAME)
      if not strays[key] and strays[1] < MOST_STRAYS then
        script.strays, strays[key], strays[1] = strays, true, strays[1] + 1
        warn(select(3, blame.call_site()), undeclared(script, name))
      end
    end
  end
end

local function follow(slot, path)
  return path ~= "" and objects.handle(python.ask("find_from", slot, path)) or nil
end

---@param param Param
function params.default(param, slot)
  if param.encoded then return wire.decode(param.encoded) end
  if param.type == "object" and param.default then return follow(slot, param.default) end
  return param.default
end

-- Gives the value for `self`, or nil and why what was written will not do.
---@param attachment Attachment
---@param param Param
---@param spare { file: string, text: string }? where and how it was written, if a patch has replaced it
local function settle(attachment, param, value, slot, loud, spare)
  local name, file, textual, text = param.name, "", param_types.kinds[param.type].textual, nil
  if textual and type(value) ~= "string" or type(value) == "table" and param.type ~= "table" then
    text = spare and spare.text or select(2, written(attachment, name, param))
    if text and text ~= "" then attachment.needs_places = true end
    if textual and text and text ~= "" and type(value) ~= "table" then value = text end
  end
  if param.type == "asset" and attachment.file then
    file, attachment.needs_places = (spare or written(attachment, name, param)).file, true
  end
  local converted, why = param_types.convert(param, value, file, text)
  if why then return nil, why end
  if param.type == "object" and type(converted) == "string" then
    local object = follow(slot, converted)
    -- It may go missing long after the first instance was made, so this is said whenever that is.
    if not object and converted ~= "" and not (attachment.quiet or attachment.lost and attachment.lost[name]) then
      attachment.lost = attachment.lost or {}
      attachment.lost[name] = true
      local message = name .. " is nil, since there is no object " .. param_types.show(converted)
      warn(written(attachment, name, param), message)
    end
    return object
  end
  local clamped, range = param_types.clamp(param, converted)
  if range and loud then warn(written(attachment, name, param), name .. " goes " .. range .. ", so it is clamped") end
  return clamped
end

-- A value that a patch got wrong must not cost the prefab its script. Gives what it replaced, if that will do.
---@return any, string?
local function fall_back(attachment, param, slot, why)
  local spares = attachment.spares and wire.decode(attachment.spares)[param.name]
  if not spares then return nil, why end
  attachment.needs_places = true
  local message = "the param " .. param.name .. " " .. why .. ", so the patch's is ignored"
  warn(written(attachment, param.name, param), message)
  for _, spare in ipairs(spares) do
    if spare.value == nil then break end
    local value, wrong = settle(attachment, param, spare.value, slot, false, spare)
    if not wrong then return value end
  end
  return (params.default(param, slot))
end

-- Converts `values` in place and fills in the defaults, but for the names in `passed`.
-- Gives a fault for each value that will not do, and leaves the default in its place.
---@param script Script one that declares params
---@param attachment Attachment
---@param loud boolean whether to log warnings
---@return Fault[]?
function params.resolve(script, attachment, values, slot, passed, loud)
  for name in next, loud and values or NONE do
    if not script.param_named[name] then warn(written(attachment, name, script.params[1]), undeclared(script, name)) end
  end
  local faults = nil
  for _, param in ipairs(script.params) do
    local name, why = param.name, nil
    if not passed or rawget(passed, name) == nil then
      local given = values[name] ~= nil
      if given then values[name], why = settle(attachment, param, values[name], slot, loud) end
      if why then values[name], why = fall_back(attachment, param, slot, why) end
      if why or not given then values[name] = params.default(param, slot) end
    end
    if why then
      faults = faults or {}
      local message = "the param " .. name .. " " .. why .. ", so " .. script.path .. " is not attached"
      faults[#faults + 1] = { message = message, frames = { (written(attachment, name, param)) } }
    end
  end
  return faults
end

return params
