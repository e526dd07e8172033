-- Runs files again, each as a stand-in with globals of its own, beside the scripts that are running.
-- A trial of the old files tells what play has changed. One of the new files tells what an edit has.
local births = require("venus.base.births")
local calls = require("venus.limits.calls")
local clock = require("venus.base.clock")
local closures = require("venus.code.closures")
local compile = require("venus.scripts.compile")
local effects = require("venus.reload.effects")
local lend = require("venus.reload.lending")
local lifecycle = require("venus.behaviors.lifecycle")
local memory = require("venus.limits.memory")
local scripts = require("venus.scripts.scripts")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

-- One file's part in a trial.
---@class Rerun
---@field real Script
---@field script Script its stand-in
---@field edited boolean?
---@field revives boolean? whether it runs again if it was halted
---@field loud boolean? whether it prints, and calls the host's functions
---@field actions table<string, integer> how often it has made each change to the game, by a digest of the call
---@field old_actions table<string, integer>? the same for the old file

---@class Trial
---@field acts boolean whether what is new may change the game
---@field runs Rerun[] in the order they were asked for
---@field by_path table<string, Rerun>
---@field running Rerun?
---@field old_objects table<any, true> the handles of what file scope had made before
---@field new_objects table<any, true>
---@field waiting { script: Script, place: Place, call: any[] }[] changes that are to be made once the edit is in
---@field skipped any[][] the arguments of those that are not
---@field copies table<table, table> the played table that each lent one stands for
---@field undo function[]
local Trial = {}
Trial.__index = Trial

---@return Trial
function Trial.new(acts)
  return setmetatable({
    acts = acts, runs = {}, by_path = {}, outer = {}, old_objects = {}, new_objects = {}, waiting = {}, undo = {},
    skipped = {}, copies = {},
  }, Trial)
end

-- It has the script's own code, if that has loaded, and else reads the file.
---@param real Script
---@return Rerun
function Trial:add(real)
  if self.by_path[real.path] then return self.by_path[real.path] end
  local script = scripts.new(real.path)
  script.trial, script.module, script.code = self, real.module, real.loaded and real.code or nil
  local run = { real = real, script = script, actions = {}, edited = not real.id, loud = self.acts and not real.id }
  self.runs[#self.runs + 1], self.by_path[real.path] = run, run
  return run
end

-- For `require`. A file that failed, and is no part of the edit, still does.
function Trial:stand_in(real)
  local is_new, run = not self.by_path[real.path], self:add(real)
  if is_new then run.script.failure = real.failure end
  return run.script
end

local function set_clock(values)
  for i, name in ipairs(births.CLOCK) do clock[name] = values[i] end
end

---@param code Code
function Trial.copy(code)
  local chunk = compile.copy(code)
  closures.add_copy(code, chunk)
  return chunk
end

-- Gives the chunk to run. Until `leave`, the time and its random numbers are as the file first had them.
function Trial:enter(script)
  local run, outer = self.by_path[script.path], { running = self.running }
  for i, name in ipairs(births.CLOCK) do outer[i] = clock[name] end
  table.insert(self.outer, outer)
  self.running = run
  local birth = run.real.birth
  if birth then
    set_clock(birth.clock)
    table.move(birth.random, 1, #script.random, 1, script.random)
  end
  effects.enter_sandbox(script)
  return Trial.copy(script.code)
end

-- Gives what `run(script, chunk)` does. A chunk that fails is tried once more, with what play has added to its modules.
function Trial.run_chunk(script, chunk, run)
  local self = script.trial
  local own, made, waiting = self.running, #self.undo, #self.waiting
  local fault, value = run(script, chunk)
  local modules = {}
  for path in pairs(fault and not script.halted and own.real.birth and script.requires or {}) do
    if (self.by_path[path] or own).script.loaded then table.insert(modules, self.by_path[path]) end
  end
  local take_back = modules[1] and lend(modules, self.copies)
  if not take_back then return fault, value end
  while self.undo[made + 1] do table.remove(self.undo)() end
  while self.waiting[waiting + 1] do table.remove(self.waiting) end
  own.actions, own.loud, script.birth.answers = {}, false, {}
  table.move(script.birth.random, 1, #script.random, 1, script.random)
  fault, value = run(script, chunk)
  take_back()
  return fault, value
end

function Trial:leave()
  local outer = table.remove(self.outer)
  self.running = outer.running
  set_clock(outer)
end

local function run_all(self, after_each)
  for index = 1, #self.runs do
    local run = self.runs[index]
    scripts.run(run.script)
    -- Reading its callbacks may run an `__index` function.
    self.running = run
    local stop = after_each and after_each(run)
    self.running = nil
    if stop then return end
  end
end

-- Runs those that have been added, in that order, until `after_each` gives true. No behavior starts meanwhile.
---@param after_each (fun(run: Rerun): boolean?)?
function Trial:run(after_each)
  local sealed = lifecycle.sealed
  lifecycle.sealed = true
  effects.cover_methods(true)
  local ok, why = pcall(memory.for_scripts, run_all, self, after_each)
  effects.cover_methods(false)
  lifecycle.sealed = sealed
  for _, run in ipairs(self.runs) do calls.retire(run.script) end
  -- A frame keeps its last script, and a stand-in holds a second copy of all that its file makes.
  for level = stack.depth + 1, #stack.frames do stack.frames[level].script, stack.frames[level].fn = false, false end
  if ok then return end
  self:discard() -- Ctrl-C
  error(why, 0)
end

-- Why a file that has run cannot take the place of its last version.
---@param run Rerun
---@return Failure?
function Trial.objection(run)
  local old, script = run.real, run.script
  if old.callbacks or old.rejection then
    local failure = scripts.admit(script)
    if failure and old.callbacks then script.loaded = nil end
    -- It may be a module that someone tried to attach.
    if failure and (old.callbacks or not old.module) then return failure end
  end
  if script.loaded and script.value == nil and old.value ~= nil then
    local message = "returned nothing, where it returned " .. types.describe(old.value) .. " before"
    return (scripts.ending_failure(script, message))
  end
  return script.failure
end

-- Takes away what it has made.
function Trial:discard()
  for index = #self.undo, 1, -1 do self.undo[index]() end
  self.undo = {}
end

return Trial
