-- What `get` and `patch` ask about a playing object. `_world/editing/behaviors.py` is the other side.
local component = require("venus.api.component")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local passed_params = require("venus.behaviors.passed_params")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local params = require("venus.behaviors.params")
local failed_attaches = require("venus.behaviors.failed_attaches")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local KEY, NONE, sources = types.KEY, {}, instances.sources
local SCALARS = require("venus.base.key_order").SCALARS

local questions = {}

local function copy_of(attachment)
  local copy = {}
  for key, value in pairs(attachment) do copy[key] = value end
  return copy
end

-- An object's behaviors, then its attaches that wait for a reload. Each has a copy of its attachment, to change.
local function scripts_on(slot)
  local found = {}
  for _, instance in ipairs(instances.on[slot] or NONE) do
    if not instance.doomed then
      local attachment = copy_of(installer.attachment_of(instance) or NONE)
      attachment.name, attachment.enabled = instance.group.script.name, instance.enabled
      found[#found + 1] = { instance = instance, attachment = attachment }
    end
  end
  for _, rejection in ipairs(objects.rejected[slot] or NONE) do
    found[#found + 1] = { rejection = rejection, attachment = copy_of(rejection.attachment) }
  end
  return found
end

local function written(attachment)
  return attachment.params and wire.decode(attachment.params) or {}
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
    local attachment, values = each.attachment, written(each.attachment)
    for name, value in pairs(each.instance and values or NONE) do
      local held = rawget(each.instance.self, name)
      if SCALARS[type(held)] and SCALARS[type(value)] then values[name] = held end
    end
    described[i] = { script = attachment.name, params = values, enabled = attachment.enabled, fsm = attachment.state }
  end
  return described
end

-- Gives the reason why the edits cannot be made, if there is one.
function questions.check_scripts(slot, edits)
  local found = scripts_on(slot)
  for _, edit in ipairs(edits) do
    local each = found[edit.index]
    if each.instance and not edit.remove then
      if edit.fsm ~= each.attachment.state then return "fsm is where a machine starts, and the behavior is attached" end
      local _, faults = converted(each.instance, edit)
      if faults then return (string.gsub(faults[1].message, ", so [^,]* is not attached$", "")) end
    end
  end
end

local function revise(each, edit)
  local attachment, instance, values = each.attachment, each.instance, written(each.attachment)
  local for_self = instance and converted(instance, edit)
  for _, name in ipairs(edit.names) do
    values[name] = edit.values[name]
    if instance then
      rawset(instance.self, name, for_self[name])
      passed_params.forget(instance, name)
    end
  end
  attachment.enabled, attachment.state = edit.enabled, edit.fsm
  if edit.names[1] then attachment.params, attachment.places, attachment.bare = wire.encode(values), nil, nil end
  if not instance then
    each.rejection.attachment = attachment
    return
  end
  instance.enabled = edit.enabled
  if edit.names[1] then sources[instance.handle[KEY]] = attachment end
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
      failed_attaches.remove(each.rejection)
    end
  end
  lifecycle.refresh(toggled)
  if edits[1] then lifecycle.refresh({ slot }) end
end

-- Drops what Lua has kept of an object's name and tags, and the handles of the components that it has lost.
function questions.patched(slot)
  objects.names[slot], objects.tags[slot] = nil, nil
  component.forget_removed(slot)
end

return questions
