-- The one handle of each object, and what Lua keeps beside it.
local clear_table = require("table.clear")
local config = require("venus.config")
local python = require("venus.base.python")
local key_order = require("venus.base.key_order")
local store = require("venus.base.store")
local types = require("venus.base.types")

local band, KEY, GameObject, UIObject = bit.band, types.KEY, types.GameObject, types.UIObject
local UI, DOOMED = config.flags.UI, config.flags.DOOMED

-- All by slot.
local handles = {}
local objects = {
  -- Python owns names and tags. These are its last answers, so that asking again stays in compiled code.
  names = {},
  tags = {},
  -- The handles of an object's components. `api/component.lua` keeps them.
  components = {},
  -- The attaches that wait for a reload. `behaviors/failed_attaches.lua` keeps them.
  ---@type table<integer, FailedAttach[]>
  rejected = {},
  count = 0, -- Of handles.
  -- What stands for a contact with something that is no object.
  null = { [GameObject] = GameObject(0), [UIObject] = UIObject(0) },
}

function objects.is_ui(slot)
  return band(store.flags[slot], UI) ~= 0
end

function objects.exists(slot)
  return slot ~= 0 and band(store.flags[slot], DOOMED) == 0
end

-- Handles of objects and components are in the order in which the objects were made.
function objects.rank(handle, slot)
  if config.deterministic then key_order.note(handle, python.ask("object_id", slot)) end
end

-- Makes `blank` the object's handle, unless it has one.
function objects.adopt(slot, blank)
  if not handles[slot] then
    objects.rank(blank, slot)
    blank[KEY], handles[slot], objects.count = slot, blank, objects.count + 1
  end
  return handles[slot]
end

-- Nil for slot 0.
function objects.handle(slot)
  return handles[slot] or slot ~= 0 and objects.adopt(slot, objects.is_ui(slot) and UIObject(0) or GameObject(0)) or nil
end

-- Turns a list of slots into one of handles.
function objects.handles(list)
  for i = 1, #list do list[i] = objects.handle(list[i]) end
  return list
end

-- Makes a component's handle stale for good.
function objects.retire(handle)
  handle[KEY] = 0
  key_order.take_turn(handle)
end

function objects.retire_all(components)
  local list = {}
  for _, handle in pairs(components) do list[#list + 1] = handle end
  table.sort(list, key_order.before)
  for _, handle in ipairs(list) do objects.retire(handle) end
end

-- Makes the slot's handles stale for good.
function objects.forget(slot)
  if handles[slot] then handles[slot][KEY], objects.count = 0, objects.count - 1 end
  local components = objects.components[slot]
  if components and config.deterministic then
    objects.retire_all(components)
  elseif components then
    for _, handle in pairs(components) do handle[KEY] = 0 end
  end
  handles[slot], objects.names[slot], objects.tags[slot], objects.components[slot] = nil, nil, nil, nil
  objects.rejected[slot] = nil
end

function objects.drop_caches()
  clear_table(objects.names)
  clear_table(objects.tags)
  -- No script is charged for what it put into these, so that goes too.
  for slot, rejections in pairs(objects.rejected) do
    for i = #rejections, 1, -1 do
      rejections[i].passed = nil
      if rejections[i].attachment.bare then table.remove(rejections, i) end
    end
    if not rejections[1] then objects.rejected[slot] = nil end
  end
end

return objects
