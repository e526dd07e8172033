-- What `get` and `patch` ask about a playing object. `_editing/behaviors.py` is the other side.
local installer = require("venus.installer")
local instances = require("venus.instances")
local leftovers = require("venus.leftovers")
local lifecycle = require("venus.lifecycle")
local objects = require("venus.objects")
local params = require("venus.params")
local rejections = require("venus.rejections")
local types = require("venus.types")
local wire = require("venus.wire")

local KEY, NONE, sources = types.KEY, {}, instances.sources
local SCALARS = require("venus.order").SCALARS

local questions = {}

local function copy_of(order)
  local copy = {}
  for key, value in pairs(order) do copy[key] = value end
  return copy
end

-- An object's behaviors, then its attaches that wait for a reload. Each has a copy of its order, which may be shared.
local function scripts_on(slot)
  local found = {}
  for _, instance in ipairs(instances.on[slot] or NONE) do
    if not instance.doomed then
      local order = copy_of(installer.order_of(instance) or NONE)
      order.name, order.enabled = instance.group.script.name, instance.enabled
      found[#found + 1] = { instance = instance, order = order }
    end
  end
  for _, rejection in ipairs(objects.rejected[slot] or NONE) do
    found[#found + 1] = { rejection = rejection, order = copy_of(rejection.order) }
  end
  return found
end

local function written(order)
  return order.params and wire.decode(order.params) or {}
end

-- Gives the values for `self`, and the faults in them.
local function converted(instance, edit)
  local script, values = instance.group.script, wire.decode(wire.encode(edit.values))
  if not (script.params and edit.names[1]) then return values end
  return values, params.resolve(script, { quiet = true }, values, instance.slot, nil, false)
end

function questions.scripts_on(slot)
  local described = {}
  for i, each in ipairs(scripts_on(slot)) do
    local order, values = each.order, written(each.order)
    for name, value in pairs(each.instance and values or NONE) do
      local held = rawget(each.instance.self, name)
      if SCALARS[type(held)] and SCALARS[type(value)] then values[name] = held end
    end
    described[i] = { script = order.name, params = values, enabled = order.enabled, fsm = order.state }
  end
  return described
end

-- Gives the reason why the edits cannot be made, if there is one.
function questions.check_scripts(slot, edits)
  local found = scripts_on(slot)
  for _, edit in ipairs(edits) do
    local each = found[edit.index]
    if each.instance and not edit.remove then
      if edit.fsm ~= each.order.state then return "fsm is where a machine starts, and the behavior is attached" end
      local _, faults = converted(each.instance, edit)
      if faults then return (string.gsub(faults[1].message, ", so [^,]* is not attached$", "")) end
    end
  end
end

local function revise(each, edit)
  local order, instance, values = each.order, each.instance, written(each.order)
  local for_self = instance and converted(instance, edit)
  for _, name in ipairs(edit.names) do
    values[name] = edit.values[name]
    if instance then
      rawset(instance.self, name, for_self[name])
      leftovers.forget(instance, name)
    end
  end
  order.enabled, order.state = edit.enabled, edit.fsm
  if edit.names[1] then order.params, order.places, order.bare = wire.encode(values), nil, nil end
  if not instance then
    each.rejection.order = order
    return
  end
  instance.enabled = edit.enabled
  if edit.names[1] then sources[instance.handle[KEY]] = order end
end

-- Callbacks come last, so that they see all of the patch.
function questions.revise_scripts(slot, edits, toggled)
  local found = scripts_on(slot)
  for _, edit in ipairs(edits) do
    local each = found[edit.index]
    if not edit.remove then
      revise(each, edit)
    elseif each.instance then
      lifecycle.destroy(each.instance)
    else
      rejections.remove(each.rejection)
    end
  end
  lifecycle.refresh(toggled)
  if edits[1] then lifecycle.refresh({ slot }) end
end

-- Drops what Lua has kept of an object's name and tags, and the handles of the components that it has lost.
function questions.patched(slot, removed)
  objects.names[slot], objects.tags[slot] = nil, nil
  local handles = objects.components[slot] or NONE
  for _, kind in ipairs(removed) do
    if handles[kind] then handles[kind][KEY], handles[kind] = 0, nil end
  end
end

return questions
