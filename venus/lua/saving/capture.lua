-- All that Lua holds of a game, as the records that docs/save-format.md lists.
local blame = require("venus.base.blame")
local builtins = require("venus.saving.builtins")
local carried = require("venus.saving.carried")
local heap_owners = require("venus.limits.heap_owners")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local objects = require("venus.base.objects")
local key_order = require("venus.base.key_order")
local savers = require("venus.saving.savers")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local types = require("venus.base.types")
local Writer = require("venus.saving.writer")

local KEY = types.KEY
local CURES = "; keep data, with a function that is made at file scope, or make it anew in Script.OnReload"

-- A coroutine, or the one behind a function from `coroutine.wrap`.
local function thread_of(value)
  if type(value) == "thread" then return value end
  for index = 1, type(value) == "function" and getfenv(value) == _G and debug.getinfo(value, "u").nups or 0 do
    local _, held = debug.getupvalue(value, index)
    if type(held) == "thread" then return held end
  end
end

-- A function that cannot be saved, by the reason why.
local function describe(fn, owner)
  if builtins.is_matcher(fn) then return "an iterator of gmatch, whose place in its text cannot be kept" end
  local maker = scripts.at(blame.start_of(fn, owner).file)
  if getfenv(fn) ~= maker.env then return "a function of an earlier version of its script" end
  if not maker.loaded then return "a function of a script that did not load" end
  local unsure = (owner.partly_marked or maker.partly_marked) and ", or that lies in data too large to search" or ""
  return "a function that was made after its script loaded" .. unsure
end

-- Gives the functions that tell of a dropped value and of a dropped service, each place once.
local function tellers(loud)
  local told = {}
  local function tell(owner, fn, what)
    local place = blame.start_of(fn, owner)
    local maker = scripts.at(place.file)
    -- A module has no behaviors to restart, so what it holds is its maker's to make again.
    local restarts = (owner.callbacks and owner or maker).on_reload and (maker.on_reload or not maker.callbacks)
    if not loud or restarts then return end
    local key = blame.prefix(place) .. what
    if not told[key] then python.ask("warn", place.file, place.line, "the save leaves out " .. what .. CURES) end
    told[key] = true
  end
  local function tell_value(owner, value, where)
    if not owner or rawequal(value, owner.test) then return end
    local at = type(where) == "string" and (' (in "%s")'):format(where:sub(1, 80)) or ""
    local thread = thread_of(value)
    if thread then return tell(owner, heap_owners.bodies[thread], "this coroutine" .. at) end
    tell(owner, value, describe(value, owner) .. at)
  end
  return tell_value, tell
end

---@param script Script
local function scope_of(script, writer)
  local function keep(fn) writer.kept[fn] = true end
  for _, fn in pairs(script.callbacks or {}) do keep(fn) end
  local scope = { value = script.value, callbacks = script.callbacks, on_reload = script.on_reload, tables = {} }
  for _, part in ipairs(savers.script) do part.save(script, scope, keep) end
  for name, t in key_order.entries(script.engine) do
    if name == builtins.GLOBALS or type(t) == "table" and builtins.is_altered(writer.shared, script, name, t) then
      table.insert(scope.tables, t)
    end
  end
  return scope
end

---@param script Script
local function script_record(script)
  local record = {
    version = script.version, order = script.order, random = { unpack(script.random) },
    halted = script.halted or nil,
    freed = script.freed, params = {}, requires = {}, running = {},
  }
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

local function service_records(instance, writer, tell)
  local list = {}
  writer.owner = instance.group.script
  for service in services.of(instance) do
    local unsaved = services.kinds[service.kind].unsaved
    if unsaved then
      tell(writer.owner, service.fn, unsaved)
    elseif writer:admits(service.fn) then
      list[#list + 1] = {
        handle = service.handle, fn = service.fn, order = service.order, event = service.event or nil,
        due = service.due or nil, remaining = service.remaining or nil, frame = service.frame, period = service.period,
        excess = service.excess,
      }
    end
  end
  return list[1] and list or nil
end

---@param instance Instance
local function behavior_record(instance, writer, tell)
  local record = {
    handle = instance.handle, object = objects.handle(instance.slot), script = instance.group.script.name,
    self = instance.self, serial = instance.serial, state = instance.state, enabled = instance.enabled,
    parked = instance.parked, faults = instance.faults,
    laid_out = instances.sources[instance.handle[KEY]] and true or nil,
    services = instance.services and service_records(instance, writer, tell),
  }
  for _, part in ipairs(savers.behavior) do part.save(instance, record) end
  return record
end

-- With the script of each, in the order they were attached.
local function behavior_records(writer, tell)
  local serials, records, owners = {}, {}, {}
  for _, instance in pairs(instances.all) do
    serials[#serials + 1], owners[instance.serial] = instance.serial, instance
  end
  table.sort(serials)
  for i, serial in ipairs(serials) do
    records[i] = behavior_record(owners[serial], writer, tell)
    owners[records[i]] = owners[serial].group.script
  end
  local live = #records
  for _, record in ipairs(carried.behaviors) do
    if objects.exists(record.object[KEY]) then records[#records + 1] = record end
  end
  if #records > live then key_order.oldest_first(records) end
  return records, owners
end

-- Gives the heap, the scripts' stamps and the code names, each as a flat list.
---@param loud boolean whether to warn of what is left out
return function(loud)
  local loaded, stamps = {}, {}
  for _, script in ipairs(scripts.in_order()) do
    if script.loaded then loaded[#loaded + 1] = script end
  end
  local tell_value, tell = tellers(loud)
  local writer, root = Writer.new(loaded, tell_value), {}
  local scopes = {}
  for i, script in ipairs(loaded) do scopes[i] = scope_of(script, writer) end
  local behaviors, owners = behavior_records(writer, tell)

  -- First, and together, so that a restore makes them in the order in which a phase walks them.
  root.selves = {}
  writer:add(root)
  for i, record in ipairs(behaviors) do
    root.selves[i] = record.self
    writer:add(record.self, owners[record])
  end
  for _, record in ipairs(behaviors) do writer:add(record, owners[record]) end
  local function stamp(name, digest, module, record, scope, owner)
    local row = { name, digest, module or false, writer:add(record, owner), writer:add(scope, owner) }
    table.move(row, 1, #row, #stamps + 1, stamps)
  end
  for i, script in ipairs(loaded) do
    stamp(script.name, script.digest, script.module, script_record(script), scopes[i], script)
  end
  for _, each in ipairs(carried.scripts) do
    if not writer.scripts[each.name] then stamp(each.name, each.digest, each.module, each.record, each.scope) end
  end
  root.behaviors, root.serial, root.started = behaviors, instances.serial, services.started
  for _, part in ipairs(savers.game) do part.save(root) end
  writer:finish()
  return writer.heap, stamps, writer.code_names
end
