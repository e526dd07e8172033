-- Fills a new Lua state from a save. If any of it fails, Python throws the state away.
local add_behaviors = require("venus.saving.behaviors")
local calls = require("venus.limits.calls")
local carried = require("venus.saving.carried")
local claims = require("venus.saving.claims")
local config = require("venus.config")
local handover = require("venus.reload.handover")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local memory = require("venus.limits.memory")
local key_order = require("venus.base.key_order")
local Reader = require("venus.saving.reader")
local records = require("venus.saving.records")
local savers = require("venus.saving.savers")
local schedule = require("venus.behaviors.schedule")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local tell_forgotten = require("venus.saving.forgotten")

local need = Reader.need
local STAMP = { "string", "string", "string|boolean", "number", "number" }

local restore = {}

---@type Saved[], table<string, Saved>
local all, by_name = {}, {}

-- Has its chunk run again when it is next needed.
local function unload(script)
  if next(script.groups) then return script end
  calls.retire(script)
  scripts.put(script.path, nil)
  return scripts.at(script.path)
end

-- Runs the chunks of the scripts that are as they were, in a world that is still empty. That gives their code and
-- their declarations. All else that they do is replaced from the save, so it does not matter if one fails.
function restore.begin(stamps)
  lifecycle.sealed = true
  for i = 1, #stamps, #STAMP do
    for n, shape in ipairs(STAMP) do records.check(stamps[i + n - 1], shape, "a script's stamp") end
    local name, digest, module, record, scope = unpack(stamps, i, i + #STAMP - 1)
    local script = scripts.find(name)
    local saved = { name = name, digest = digest, module = module ~= true and module, ids = { record, scope } }
    for _, other in ipairs(script and script.rank and all or {}) do
      if other.script == script then script = nil end -- Two names now lead to one file.
    end
    need(not by_name[name], "a script is there twice")
    all[#all + 1], by_name[name], saved.script = saved, saved, script
    if script then
      script.module, script.rank = saved.module or nil, i - #stamps - 1
      saved.edited = select(2, python.try("digest_script", script.path)) ~= digest
    end
  end
  for _, saved in ipairs(all) do
    if saved.script and not saved.edited then
      scripts.run(saved.script)
      saved.edited = not saved.script.chunk or saved.script.halted ~= false or saved.script.digest ~= saved.digest
    end
  end
end

local function tell_loss(name, path)
  local script = by_name[name].script
  local what = path and ('"%s"'):format(path:gsub("^%l+ ", ""):gsub("^return", "M")) or "a function"
  python.ask("warn", script.path, 1, "the save refers to " .. what .. ", which is gone from file scope, so that is nil")
end

-- Sorts the scripts into those that are put back as they were, and those that start over.
local function sort_scripts(reader)
  for _, saved in ipairs(all) do
    saved.record = records.check(reader:table(saved.ids[1]), records.SCRIPT, "a script's record")
    saved.before = { param_named = {} }
    for _, name in ipairs(saved.record.params) do saved.before.param_named[name] = true end
    if saved.script and not saved.edited and #(saved.script.params or {}) == #saved.record.params then
      reader.same[saved.name] = saved.script
    end
  end
  repeat
    local settled = true
    for name in pairs(reader:borrowers()) do
      settled, reader.same[name] = settled and not reader.same[name], nil
    end
  until settled
  for _, saved in ipairs(all) do
    saved.edited = saved.script and not reader.same[saved.name]
    reader.edited[saved.name] = saved.edited or nil
  end
  reader.waiting = next(reader.edited) ~= nil
end

---@param saved Saved
local function run_edited(saved, reader)
  local script = saved.script
  scripts.run(script)
  local failure = script.failure
  if not failure and (saved.attached or not saved.module) then failure = scripts.admit(script) end
  if failure then
    scripts.report(failure)
    saved.script = nil
  end
  reader.edited[saved.name] = saved.script
end

---@param saved Saved
local function put_scope_back(saved, scope)
  local script = saved.script
  scope = records.check(scope, records.SCOPE, "a script's scope")
  script.order, script.version = saved.record.order, saved.record.version
  script.value, script.on_reload = scope.value, scope.on_reload
  script.callbacks, script.rejection = scope.callbacks, nil
  for _, part in ipairs(savers.script) do part.load(script, scope) end
  if not scope.callbacks and next(script.groups) then script.callbacks = {} end
  for _, group in pairs(script.groups) do schedule.rebind(group, script) end
  for _, name in ipairs(saved.record.requires) do
    local required = scripts.find(name)
    if required then script.requires[required.path] = true end
  end
end

local function load_scripts(reader, root)
  for _, saved in ipairs(all) do
    local script = saved.script
    if saved.edited then
      saved.script, saved.dry_run = unload(script), script
      saved.script.module, saved.script.rank = script.module, script.rank
    elseif script then
      script.loaded, script.failure = true, nil
      script.value = rawget(reader:table(saved.ids[2]), "value") or script.value
    end
  end
  for _, record in ipairs(type(rawget(root, "behaviors")) == "table" and rawget(root, "behaviors") or {}) do
    local saved = type(record) == "table" and by_name[rawget(record, "script")]
    if saved then saved.attached = true end
  end
  -- Only now, so that what they add to the others' tables goes into those of the save.
  for _, saved in ipairs(all) do
    if saved.edited then run_edited(saved, reader) end
  end
  reader:resume()
  for _, saved in ipairs(all) do
    if not saved.script then
      saved.scope = reader:table(saved.ids[2])
      table.insert(carried.scripts, saved)
      python.ask("warn_of_loss", saved.name)
    else
      if not saved.edited then put_scope_back(saved, reader:table(saved.ids[2])) end
      for i = 1, 4 do saved.script.random[i] = bit.tobit(saved.record.random[i] or i) end
    end
  end
end

local function halt_again(saved)
  if saved.record.halted and saved.script and not saved.edited then
    calls.halt(saved.script, saved.record.halted, true)
    if saved.record.freed then memory.free(saved.script) end
  end
end

---@param instance Instance
local function migrate(instance)
  local script = instance.group.script
  if config.trace then lifecycle.announce(instance, "OnReload") end
  local fn, version = script.on_reload, by_name[script.name] and by_name[script.name].record.version
  local fault = calls.protect(script, "OnReload", fn, instance, fn, instance.self, version)
  if fault then error({ cause = "its migration failed: " .. scripts.explain({ fault = fault }) }, 0) end
end

-- Call it once Python has put the objects back. Gives the last serial number in the save.
function restore.finish(heap, code_names)
  local reader = Reader.new(heap, Reader.names_in(code_names))
  reader.on_loss, reader.is_claimed = tell_loss, claims(reader)
  sort_scripts(reader)
  local root = reader:table(1)
  -- An edited chunk may attach behaviors, which are new, and start when the save's are in place.
  instances.serial = records.check(rawget(root, "serial"), "number", "serial")
  services.started = records.check(rawget(root, "started"), "number", "started")
  lifecycle.sealed = true
  load_scripts(reader, root)
  lifecycle.sealed = false

  root = records.check(root, records.ROOT, "the first record")
  local started, fresh = services.started, {}
  for _, instance in pairs(instances.all) do table.insert(fresh, instance) end
  key_order.oldest_first(fresh)
  local made = add_behaviors(root.behaviors, all, by_name)
  services.started = started
  for _, part in ipairs(savers.game) do part.load(root) end
  for _, saved in ipairs(all) do halt_again(saved) end
  jit.flush() -- A trace may have taken an upvalue of a chunk's for a constant.
  handover.restart(table.move(fresh, 1, #fresh, #made + 1, made), migrate)
  tell_forgotten(all, reader)
  all, by_name = {}, {}
  return root.serial
end

return restore
