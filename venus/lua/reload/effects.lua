-- Stands between a chunk that is being run again and the API, so that the game is not changed twice.
--
-- What only reads the game goes ahead. What the old file did too is left out, and an object that it made is the one
-- that exists. What is new waits until the edit is known to be good, unless it makes or concerns a new object.
local births = require("venus.base.births")
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local component = require("venus.api.component")
local config = require("venus.config")
local expect = require("venus.base.expect")
local key_order = require("venus.base.key_order")
local roles = require("venus.base.roles")
local stack = require("venus.base.stack")
local statements = require("venus.code.statements")
local types = require("venus.base.types")

local BLANKS = {
  GetName = "", GetPath = "", GetChildren = {}, GetScale = types.Vector3(1, 1, 1),
  GetRotation = types.Quaternion(0, 0, 0, 1),
}
local DEEPEST, MOST_KEYS, MOST_WAITING = 3, 50, 10000

local effects = {}

local function text_of(value, depth)
  local class = types.name_of(value)
  if types.is_handle(value) then return class .. (component.place_of(class, value) or value[types.KEY]) end
  if type(value) ~= "table" then return (class or key_order.SCALARS[type(value)]) and tostring(value) or type(value) end
  local parts = {}
  for key, item in key_order.entries(depth < DEEPEST and value or parts) do
    if #parts == MOST_KEYS then break end
    parts[#parts + 1] = text_of(key, depth + 1) .. "=" .. text_of(item, depth + 1)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Counts it among what the file does, and gives whether that is news.
---@param run Rerun
local function is_new(trial, run, member, ...)
  local parts = { member.class.name, member.key }
  for i = 1, select("#", ...) do
    -- With other numbers, a setter sets something new, but a timer or a move is the same one, and is not to be doubled.
    local value = select(i, ...)
    local counts = member.key:sub(1, 3) == "Set" or type(value) == "string" or types.is_handle(value)
    parts[i + 2] = counts and text_of(value, 0) or ""
  end
  local sign = statements.digest((table.concat(parts, "\0"):gsub("%z+$", "")))
  run.actions[sign] = (run.actions[sign] or 0) + 1
  if not trial.acts or trial.old_objects[(...)] then return false end
  if run.old_actions then return run.actions[sign] > (run.old_actions[sign] or 0) end
  return run.edited
end

-- What the same question got when the chunk first ran, and whether it was asked then.
---@param run Rerun
local function recall(run, question)
  local count = #(run.script.birth.answers[question] or {}) + 1
  local answers = run.real.birth and run.real.birth.answers
  local earlier = answers and answers[question]
  return earlier and births.copy(earlier[count]) or nil, earlier and earlier[count] ~= nil
end

local function stale(member)
  return (member.class.ctype or types.GameObject)(0)
end

-- What a getter gives for an object that play has destroyed. It makes no difference, since what was played wins.
local function blank_for(member)
  local key = member.key:gsub("Local", "")
  for _, declaration in ipairs(config.components) do
    for _, field in ipairs(declaration.class == member.class.name and declaration.fields or {}) do
      if "Get" .. field.accessor == key then return types.FIELDS[field.cell] and types[field.cell]() or 0 end
    end
  end
  if member.class.ctype == types.UIObject then
    return (key == "GetPosition" or key == "GetSize") and types.Vector2() or key ~= "GetScale" and BLANKS[key] or 1
  end
  return births.copy(BLANKS[key]) or member.class.ctype == types.GameObject and types.Vector3() or nil
end

-- Has what a call gives count as its receiver does: as a part of a new object, or of an old one.
local function pass_on(set, ...)
  local result = ...
  if type(result) == "cdata" then set[result] = true end
  for _, each in ipairs(type(result) == "table" and result or {}) do
    if type(each) == "cdata" then set[each] = true end
  end
  return ...
end

-- Each is given the trial, the running file's run, the member, its function and the arguments.
local handlers = {}

function handlers.reads(trial, _, member, fn, ...)
  local receiver, result = ..., fn(...)
  -- Of an object that play has destroyed, so that the chunk can go on as it once did.
  if type(result) == "nil" and types.is_handle(receiver) and receiver[types.KEY] == 0 then
    if member.key == "GetParent" or member.key == "Get" then return stale(member) end
    if member.key:sub(1, 3) == "Get" then return blank_for(member) end
  end
  return pass_on(trial.old_objects[receiver] and trial.old_objects or {}, fn(...))
end

-- What the file makes of the answer would otherwise pass for played, once the answer has changed.
function handlers.recalls(_, run, member, fn, ...)
  local subject, default = ...
  local answer = { (fn(subject)) }
  local question = member.name .. " " .. subject
  local earlier = recall(run, question)
  if type(earlier) == "table" then answer = earlier end
  births.add(run.script.birth, question, answer)
  if type(answer[1]) == "nil" then return default end
  return answer[1]
end

function handlers.finds(trial, run, member, fn, ...)
  local subject = select(member.static and 1 or 2, ...)
  local found = fn(...)
  local question = member.name .. " " .. subject
  local earlier = recall(run, question)
  if not (trial.acts and found) then found = earlier or found end
  births.add(run.script.birth, question, found)
  return pass_on(trial.old_objects[(...)] and trial.old_objects or {}, found)
end

function handlers.makes(trial, run, member, fn, ...)
  local label, parent = ...
  if type(label) ~= "string" then return (fn(...)) end
  local question, find = member.name .. " " .. label, member.class.statics.Find
  local made = recall(run, question) or run.real.birth and not run.real.birth.answers and find and find(label)
  local is_orphan = types.is_handle(parent) and parent[types.KEY] == 0
  if made or is_orphan or not (trial.acts and (run.edited or run.old_actions)) then
    made = pass_on(trial.old_objects, made or stale(member))
  else
    made = pass_on(trial.new_objects, fn(...))
    table.insert(trial.undo, function() made:Destroy() end)
  end
  births.add(run.script.birth, question, made)
  return made
end

function handlers.attaches(trial, run, member, fn, ...)
  local owner, get = ..., member.class.statics.Get
  if not is_new(trial, run, member, ...) then
    local ok, found = pcall(get, ...)
    return pass_on(trial.old_objects, ok and found or stale(member))
  end
  local made, detach = fn(...), member.class.statics.Detach
  table.insert(trial.undo, function()
    if made and (made.Remove or made.Destroy) then return (made.Remove or made.Destroy)(made) end
    if detach then detach(owner) end
  end)
  return pass_on(trial.new_objects, made)
end

function handlers.acts(trial, run, member, fn, ...)
  if not is_new(trial, run, member, ...) then return table.insert(trial.skipped, { ... }) end
  if #trial.waiting == MOST_WAITING then
    blame.raise_plain(("an edit is limited to %d new changes of the game at file scope"):format(MOST_WAITING))
  end
  local place = blame.caller()
  table.insert(trial.waiting, { script = run.real, place = place, call = { n = select("#", ...) + 1, fn, ... } })
end

function handlers.outside(_, run, member, fn, ...)
  local question = member.name .. " "
  local answer = recall(run, question)
  if run.loud then answer = fn(...) end
  births.add(run.script.birth, question, answer)
  return answer
end

function handlers.exposes(trial, run, _, fn, ...)
  if trial.acts and run.edited then return (fn(...)) end
  blame.raise_plain("a file that has not been edited cannot reach a running behavior's self as it is run again")
end

local wrappers = setmetatable({}, { __mode = "kv" })

-- By each function that stands for one of the engine's, that one. It may lead back to its key, by way of a
-- stand-in's sandbox, and a strong value would then keep all that the stand-in has made.
effects.originals = setmetatable({}, { __mode = "kv" })

local function wrap(fn, call)
  if not wrappers[fn] then
    local wrapper = function(...)
      local trial = stack.top() and stack.top().script.trial
      if trial and trial.running then return call(trial, trial.running, fn, ...) end
      return fn(...)
    end
    wrappers[fn], effects.originals[wrapper] = wrapper, fn
  end
  return wrappers[fn]
end

local function call_member(trial, run, fn, ...)
  local role, receiver = roles.of(fn), ...
  if trial.new_objects[receiver] and role ~= "exposes" then
    if role == "acts" then return fn(...) end
    return pass_on(trial.new_objects, fn(...))
  end
  -- A tail call, so that a mistake is worded as ever.
  local is_stale = types.is_handle(receiver) and receiver[types.KEY] == 0
  if role == "reads" and not (trial.old_objects[receiver] or is_stale) then return fn(...) end
  return handlers[role](trial, run, blame.members[fn], fn, ...)
end

local function call_print(_, run, fn, ...)
  if run.loud then return fn(...) end
end

local function concerns_the_game(fn)
  local member = blame.members[fn]
  return member and not types.FIELDS[member.class.name] and member.class.name ~= "Script"
end

-- Puts wrappers into a stand-in's sandbox.
---@param script Script
function effects.enter_sandbox(script)
  for name, value in pairs(script.engine) do
    if name == "print" or concerns_the_game(value) then
      script.engine[name] = wrap(value, name == "print" and call_print or call_member)
      script.env[name] = script.engine[name]
    elseif classes.all[name] then
      for key, fn in pairs(value) do
        if concerns_the_game(fn) then value[key] = wrap(fn, call_member) end
      end
    end
  end
end

-- Puts wrappers in the place of every class's methods, or takes them out. Code that has been compiled goes on calling
-- the real ones, which is why a chunk is run again as a copy.
function effects.cover_methods(on)
  for _, class in pairs(expect.classes) do
    for key, fn in pairs(class.index and class.methods or {}) do
      if concerns_the_game(fn) then class.index[key] = on and wrap(fn, call_member) or fn end
    end
  end
end

return effects
