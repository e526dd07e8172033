-- Fills a new Lua state from a save, and takes in any edits as a hot reload would.
-- If any of it fails, Python throws the state away.
local add_behaviors = require("venus.saving.behaviors")
local births = require("venus.base.births")
local calls = require("venus.limits.calls")
local carried = require("venus.reload.carried")
local config = require("venus.config")
local edit = require("venus.reload.edit")
local GAME = require("venus.base.names").GAME
local handover = require("venus.reload.handover")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local KEY = require("venus.base.types").KEY
local lifecycle = require("venus.behaviors.lifecycle")
local memory = require("venus.limits.memory")
local objects = require("venus.base.objects")
local open_scripts = require("venus.saving.stamps")
local passenger = require("venus.saving.passenger")
local pasts = require("venus.saving.pasts")
local python = require("venus.base.python")
local Reader = require("venus.saving.reader")
local records = require("venus.saving.records")
local rejections = require("venus.saving.rejections")
local savers = require("venus.saving.savers")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local threads = require("venus.code.threads")
local Trial = require("venus.reload.trial")

local need = Reader.need
local MISFIT = "a coroutine does not fit its script"

-- One attempt.
---@class Restore
---@field all Saved[]
---@field by_name table<string, Saved>
---@field reader Reader
---@field appendix table?
---@field is_edit boolean whether the files may make anything other than they did
---@field formers table<Script, Former>
---@field failed string[] the scripts to leave out of another attempt
---@field warnings table[] which are logged only if this is the last

local function warn(self, path, line, message, is_of_code)
  table.insert(self.warnings, { path, line, message, is_of_code = is_of_code })
end

---@param saved Saved
local function put_script_back(saved)
  local script, record = saved.script, saved.record
  local scope, birth = records.check(saved.scope, records.SCOPE, "a script's scope"), record.birth
  script.order, script.version, script.run_on = record.order, record.version, record.run_on
  script.value, script.on_reload, script.on_migrate = scope.value, scope.on_reload, scope.on_migrate
  script.callbacks = scope.callbacks
  script.birth = { clock = {}, random = {}, answers = birth and birth.answers }
  for i in ipairs(births.CLOCK) do script.birth.clock[i] = birth and birth.clock[i] or 0 end
  for i, first in ipairs(script.random) do
    script.birth.random[i] = bit.tobit(birth and birth.random[i] or first)
    script.random[i] = bit.tobit(record.random[i] or i)
  end
  for _, part in ipairs(savers.script) do part.load(script, scope) end
  for _, name in ipairs(record.requires) do
    local required = scripts.find(name)
    if required then script.requires[required.path] = true else script.lacks[name] = true end
  end
end

-- Gives the last serial number of a behavior.
local function put_game_back(self)
  local reader = self.reader
  local root = records.check(reader:table(1), records.ROOT, "the first record")
  for _, saved in ipairs(self.all) do
    saved.record = records.check(reader:table(saved.ids[1]), records.SCRIPT, "a script's record")
    saved.scope = reader:table(saved.ids[2])
    self.is_edit = self.is_edit or not saved.script ~= (saved.record.carried or false) or saved.edited or false
    if saved.script then put_script_back(saved) else table.insert(carried.scripts, saved) end
    saved.record.carried = not saved.script or nil
  end
  add_behaviors(root.behaviors, self.all, self.by_name)
  rejections.load(root.rejections)
  instances.serial, services.started = root.serial, root.started
  for _, part in ipairs(savers.game) do part.load(root) end
  for _, saved in ipairs(self.all) do
    if saved.script and saved.record.halted then
      calls.halt(saved.script, saved.record.halted, true)
      if saved.record.freed then memory.free(saved.script, calls.scripts) end
    end
  end
  return root.serial
end

-- A script runs again if it was edited, if a file that it requires was, or if the mods are others.
local function note_formers(self, has_other_mods)
  local users, queue = {}, {}
  for _, saved in ipairs(self.all) do
    if saved.script then
      local former = { version = saved.record.version, param_named = {}, freed = saved.record.freed, restarts = true }
      for _, name in ipairs(saved.record.params) do former.param_named[name] = true end
      for _, name in ipairs(saved.record.requires) do users[name] = { saved, users[name] } end
      self.formers[saved.script], former.revives = former, saved.edited or has_other_mods
      self.is_edit = self.is_edit or former.revives and former.freed or false
      queue[#queue + 1] = saved.edited and saved or nil
    end
  end
  for _, saved in ipairs(queue) do
    local link = users[saved.name]
    while link do
      local former = self.formers[link[1].script]
      if not former.revives then former.revives, queue[#queue + 1] = true, link[1] end
      link = link[2]
    end
  end
end

-- Gives what an edit needs of the save.
---@return Edit
local function read_pasts(self)
  local given = { bases = {}, locals = {}, listings = {}, carried = { carried.behaviors }, quiet = {} }
  for _, saved in ipairs(self.all) do
    local id = (self.is_edit or not saved.script) and self.appendix and self.appendix.pasts[saved.name]
    if id then
      saved.past, given.listings[saved.name] = pasts.read(saved, self.reader, id)
      given.bases[saved.name], given.locals[saved.name] = saved.past.base, saved.past.locals
    end
    if not saved.script then
      table.insert(given.carried, saved.scope)
      table.insert(given.quiet, saved.past)
    end
  end
  function given.warn(...) warn(self, ...) end
  return given
end

-- Every file runs again: for its declarations, for the host's functions that it calls, and for any edit.
---@param given Edit
---@return Trial
local function run_files(self, given, is_repeat)
  local trial = Trial.new(self.is_edit)
  for _, saved in ipairs(self.all) do
    local former = self.formers[saved.script]
    if former and (former.revives or not former.freed) then
      local run, base = trial:add(saved.script), given.bases[saved.name]
      run.edited, run.loud, run.revives, run.saved = saved.edited, not is_repeat, former.revives, saved
      run.old_actions = base and base.actions
    end
  end
  trial:run(function(run)
    local failure = self.is_edit and Trial.objection(run)
    if failure and (run.edited or given.bases[run.real.name]) then scripts.report(failure) end
    if failure and run.edited then table.insert(self.failed, run.saved.name) end
    run.real.params, run.real.param_named = run.script.params, run.script.param_named
  end)
  return trial
end

local function tell_of_stops(self)
  local AGAIN = ", and stays so until its file or the set of mods changes"
  for _, saved in ipairs(self.all) do
    if saved.script and saved.script.halted then
      warn(self, saved.script.path, 1, "the script was halted when the game was saved" .. AGAIN)
    end
  end
  for _, instance in ipairs(handover.behaviors_of(self.formers)) do
    if instance.parked then
      local message = "its behavior on " .. python.ask("path", instance.slot) .. " was parked when the game was saved"
      warn(self, instance.group.script.path, 1, message .. AGAIN)
    end
  end
end

local function migrate(self, instance, label, fn, version)
  local script = instance.group.script
  if self.failed[script] then return end
  if config.trace then lifecycle.announce(instance, label) end
  local fault = calls.protect(script, label, fn, instance, fn, instance.self, version)
  if fault and script.mod == GAME then
    error({ cause = "its migration failed: " .. scripts.explain({ fault = fault }) }, 0)
  elseif fault then
    calls.report(fault, nil, label, instance)
    self.failed[#self.failed + 1], self.failed[script] = script.name, true
    for _, saved in ipairs(self.all) do
      if saved.script == script then self.failed[#self.failed] = saved.name end
    end
  end
end

local function is_kept(slot) return objects.exists(slot) and python.ask("is_kept", slot) end

-- Once a migration has asked for a scene, the save's objects are about to go, and with them what the edit has cost.
-- A script that the game has deleted is forgotten, unless it had a behavior on a kept object.
local function forget_losses(self)
  local is_needed, kept = {}, {}
  for _, record in ipairs(carried.behaviors) do
    if is_kept(record.object[KEY]) then is_needed[record.script] = true end
  end
  for _, saved in ipairs(carried.scripts) do
    local may_return = saved.name:find(":", 1, true) or scripts.find(saved.name)
    if may_return or is_needed[saved.name] then kept[#kept + 1] = saved end
  end
  carried.scripts = kept
  local outlives = {}
  for _, instance in pairs(instances.all) do
    if is_kept(instance.slot) then outlives[instance.group.script.path] = true end
  end
  kept = {}
  for _, warning in ipairs(self.warnings) do
    if not warning.is_of_code or outlives[warning[1]] then kept[#kept + 1] = warning end
  end
  self.warnings = kept
end

local function appendix_of(reader, id)
  if id == 0 then return nil end
  local appendix = records.check(reader:table(id), records.APPENDIX, "the appendix")
  for i = 1, #appendix.marks, 2 do reader.marks[appendix.marks[i]] = appendix.marks[i + 1] end
  return appendix
end

-- Gives the function to call once the threads are built.
local function take_passenger(self, heap, id)
  local reader = self.reader
  local carrier = Reader.new(heap, reader.scripts, reader.same)
  carrier.functions, carrier.threads = reader.functions, reader.threads
  local own = self.appendix and self.appendix.passenger
  local settle = passenger.read(reader, own, carrier, appendix_of(carrier, id).passenger)
  reader.has_old_code = reader.has_old_code or carrier.has_old_code
  return settle
end

-- Call it once Python has put the objects back. Gives the last serial number in the save, then the names of any
-- scripts that have failed. If there are some, the restore has to begin again without them.
---@param appendix integer 0 in format 1
---@param left_out string[]
---@param carrier_heap any[]? with `carrier_appendix`, a save of the game that is being replaced
return function(heap, stamps, appendix, left_out, has_other_mods, carrier_heap, carrier_appendix)
  local self, there, same, excluded = { formers = {}, failed = {}, warnings = {}, is_edit = false }, {}, {}, {}
  for _, name in ipairs(left_out) do excluded[name] = true end
  self.all, self.by_name = open_scripts(stamps, excluded)
  for _, saved in ipairs(self.all) do
    there[saved.name], same[saved.name] = saved.script, not saved.edited and saved.script or nil
  end
  self.reader = Reader.new(heap, there, same, appendix == 0)
  self.appendix = appendix_of(self.reader, appendix)
  local serial = put_game_back(self)
  local settle_passenger = carrier_heap and take_passenger(self, carrier_heap, carrier_appendix)
  note_formers(self, has_other_mods)

  local given = read_pasts(self)
  given.trial = run_files(self, given, left_out[1] ~= nil)
  if self.failed[1] then return { serial, unpack(self.failed) } end
  table.insert(given.carried, passenger.state)
  if self.is_edit then
    need(edit.apply(given), MISFIT)
  elseif self.reader.has_old_code then
    need(edit.drop_old_code(given), MISFIT)
  else
    need(threads.build_all(self.reader.threads, self.reader.functions), MISFIT)
  end
  if settle_passenger then settle_passenger() end
  handover.rebind(self.formers, self.is_edit or self.reader.has_old_code)
  tell_of_stops(self)
  local was_leaving = python.ask("game_leaves_scene")
  memory.for_scripts(function()
    handover.act(given.trial)
    -- A file that fails would run again, and a game that is to go on exactly must not notice the restore.
    if self.is_edit or not config.deterministic then installer.retry_attaches() end
    handover.resume(self.formers, function(...) migrate(self, ...) end)
  end)
  if self.failed[1] then return { serial, unpack(self.failed) } end
  if not was_leaving and python.ask("game_leaves_scene") then forget_losses(self) end
  for _, saved in ipairs(carried.scripts) do python.ask("warn_of_loss", saved.name) end
  for _, warning in ipairs(self.warnings) do python.ask("warn", unpack(warning)) end
  return { serial }
end
