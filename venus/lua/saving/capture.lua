-- All that Lua holds of a game, as the records that docs/save-format.md lists.
local birthmarks = require("venus.base.birthmarks").of
local builtins = require("venus.code.builtins")
local carried = require("venus.reload.carried")
local config = require("venus.config")
local instances = require("venus.base.instances")
local key_order = require("venus.base.key_order")
local objects = require("venus.base.objects")
local outline = require("venus.code.outline")
local passenger = require("venus.saving.passenger")
local pasts = require("venus.saving.pasts")
local rejections = require("venus.saving.rejections")
local savers = require("venus.saving.savers")
local scopes = require("venus.reload.scopes")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local spares = require("venus.code.spares")
local types = require("venus.base.types")
local Writer = require("venus.saving.writer")

local KEY = types.KEY

local capture = {}

---@param script Script
local function scope_of(script, writer)
  local scope = {
    value = script.value, callbacks = script.callbacks, on_reload = script.on_reload, on_migrate = script.on_migrate,
    tables = {},
  }
  for _, part in ipairs(savers.script) do part.save(script, scope) end
  for name, t in key_order.entries(script.engine) do
    if name == builtins.GLOBALS or type(t) == "table" and builtins.is_altered(writer.shared, script, name, t) then
      table.insert(scope.tables, t)
    end
  end
  return scope
end

---@param script Script
local function script_record(script, whole)
  local record = {
    version = script.version, order = script.order, run_on = script.run_on, random = { unpack(script.random) },
    halted = script.halted or nil,
    freed = script.freed, params = {}, requires = {}, running = {},
  }
  local birth = whole and script.birth
  if birth then record.birth = { clock = birth.clock, random = birth.random, answers = birth.answers } end
  for i, param in ipairs(script.params or {}) do record.params[i] = param.name end
  for path in pairs(script.requires) do table.insert(record.requires, scripts.at(path).name) end
  table.sort(record.requires)
  for _, ui in ipairs({ false, true }) do
    local group = script.groups[ui] or { instances = {} }
    for position, instance in ipairs(group.instances) do
      if group.selves[position] then table.insert(record.running, instance.handle) end
    end
  end
  return record
end

local function service_records(instance)
  local list = {}
  for service in services.of(instance) do
    local save = services.kinds[service.kind].save
    list[#list + 1] = {
      handle = service.handle, kind = service.kind, fn = service.fn, order = service.order,
      event = service.event or nil, due = service.due or nil, remaining = service.remaining or nil,
      frame = service.frame, period = service.period, excess = service.excess, thread = service.thread,
      holding = service.holding or nil, awaits = service.awaits and service.awaits.handle or nil,
      state = save and save(service),
    }
  end
  return list[1] and list or nil
end

---@param instance Instance
local function behavior_record(instance)
  local record = {
    handle = instance.handle, object = objects.handle(instance.slot), script = instance.group.script.name,
    self = instance.self, serial = instance.serial, state = instance.state, enabled = instance.enabled,
    parked = instance.parked, faults = instance.faults, attached_by = config.accounts[(instance.account or -1) + 1],
    laid_out = instances.sources[instance.handle[KEY]] and true or nil, version = instance.version,
    services = instance.services and service_records(instance),
  }
  for _, part in ipairs(savers.behavior) do part.save(instance, record) end
  return record
end

-- In the order they were attached.
local function behavior_records()
  local serials, records, by_serial = {}, {}, {}
  for _, instance in pairs(instances.all) do
    serials[#serials + 1], by_serial[instance.serial] = instance.serial, instance
  end
  table.sort(serials)
  for i, serial in ipairs(serials) do records[i] = behavior_record(by_serial[serial]) end
  local live = #records
  for _, record in ipairs(carried.behaviors) do
    if objects.exists(record.object[KEY]) then records[#records + 1] = record end
  end
  if #records > live then key_order.oldest_first(records) end
  return records
end

local function loaded_scripts()
  local loaded = {}
  for _, script in ipairs(scripts.in_order()) do
    if script.loaded then loaded[#loaded + 1] = script end
  end
  return loaded
end

-- Gives the scripts' stamps.
---@param writer Writer
local function write_game(writer, loaded)
  local behaviors, stamps = behavior_records(), {}
  local root = { selves = {}, behaviors = behaviors, serial = instances.serial, started = services.started }
  root.rejections = writer.originals and rejections.save() -- They matter only after an edit, so a hash leaves them out.
  -- First, and together, so that a restore makes them in the order in which a phase walks them.
  writer:add(root)
  for i, record in ipairs(behaviors) do
    root.selves[i] = record.self
    writer:add(record.self)
  end
  local all = {}
  for i, script in ipairs(loaded) do
    all[i] = {
      name = script.name, digest = script.code.digest, module = script.module, rank = script.rank,
      record = script_record(script, writer.originals ~= nil), scope = scope_of(script, writer),
    }
  end
  for _, each in ipairs(carried.scripts) do all[#all + 1] = not writer.scripts[each.name] and each or nil end
  table.sort(all, function(a, b) return a.rank < b.rank end)
  for _, each in ipairs(all) do
    local stamp = { each.name, each.digest, each.module or false, writer:add(each.record), writer:add(each.scope) }
    table.move(stamp, 1, #stamp, #stamps + 1, stamps)
  end
  for _, part in ipairs(savers.game) do part.save(root) end
  writer:finish()
  return stamps
end

-- Spools the heap of just what the game's future depends on, and gives the stamps.
function capture.essence()
  local loaded = loaded_scripts()
  local writer = Writer.new(loaded)
  local stamps = write_game(writer, loaded)
  writer:close()
  return stamps
end

local bases = nil

-- Call it before `capture.whole`, under the time limit, since it runs the scripts' chunks.
function capture.prepare()
  bases = scopes.before_play(loaded_scripts())
end

-- Spools the heap, and gives the stamps and the number of the appendix.
function capture.whole()
  local loaded, before_play = loaded_scripts(), bases or {}
  bases = nil
  spares.forget()
  local writer, appendix = Writer.new(loaded, scopes.original_tables()), { pasts = {}, marks = {} }
  for _, script in ipairs(loaded) do outline.of(script.code) end
  local stamps = write_game(writer, loaded)
  local locals = scopes.locals_in(writer.functions)
  if passenger.state then appendix.passenger = passenger.write(writer) end
  for _, each in ipairs(carried.scripts) do appendix.pasts[each.name] = each.past and writer:add(each.past) end
  for _, script in ipairs(loaded) do
    appendix.pasts[script.name] = writer:add(pasts.of(script, writer, locals[script.name], before_play[script.name]))
  end
  writer:finish()
  for id, value in ipairs(writer.queue) do
    if birthmarks[value] then table.move({ id, birthmarks[value] }, 1, 2, #appendix.marks + 1, appendix.marks) end
  end
  local id = writer:add(appendix)
  writer:finish()
  writer:close()
  return stamps, id
end

return capture
