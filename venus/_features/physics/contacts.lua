-- Delivers a physics step's events. Python says only what began, changed or ended; Stay comes from the lists here.
local ffi = require("ffi")
local config = require("venus.config")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local schedule = require("venus.behaviors.schedule")
local types = require("venus.base.types")

local KEY, V, KIND = types.KEY, types.Vector3, config.features.physics.events
local Row = ffi.typeof("struct { double kind, slot, pair, other, impulse, nx, ny, nz, x, y, z, vx, vy, vz; }")
local RowPointer, NONE = ffi.typeof("const $ *", Row), {}

local CALLBACK_OF = {}
for name, kind in pairs(KIND) do CALLBACK_OF[kind] = name end

-- One object's side of a contact.
---@class Contact
---@field receiver ffi.cdata* a handle
---@field other ffi.cdata* the same handle to the end, though it may go stale
---@field row ffi.cdata*? a collision's last measurement
---@field measured integer the step of that
---@field entered table<Instance, true> who has had Enter
---@field id number Python's
---@field ended boolean
---@field quiet_at integer? while no behavior has started since this count, no one has anything to hear

local by_id, step = {}, 0
local triggers = { enter = "OnTriggerEnter", stay = "OnTriggerStay", exit = "OnTriggerExit" }
local collisions = { enter = "OnCollisionEnter", stay = "OnCollisionStay", exit = "OnCollisionExit" }

-- One that was enabled during this phase joins from the next.
local function listens(instance)
  return lifecycle.is_running(instance) and instance.position <= instance.group.ready
end

-- Each call gets a table of its own, which it may keep.
local function argument(contact)
  local row = contact.row
  if not row then return contact.other end
  local fresh = contact.measured == step -- Bodies that sleep exchange nothing.
  return {
    gameObject = contact.other,
    point = V(row.x, row.y, row.z),
    normal = V(row.nx, row.ny, row.nz),
    impulse = fresh and row.impulse or 0,
    relativeVelocity = fresh and V(row.vx, row.vy, row.vz) or V(0, 0, 0),
  }
end

-- Pairing is kept for each behavior, so one that starts in the middle of a contact still begins with Enter.
local function deliver(contact, names)
  local attached, quiet, starts = instances.on[contact.receiver[KEY]] or NONE, true, lifecycle.starts
  for i = 1, #attached do
    local instance = attached[i]
    local callbacks, entered = instance.group.callbacks, contact.entered[instance]
    if not listens(instance) then
      quiet = quiet and not instance.position
    elseif contact.ended then
      if entered then lifecycle.call(instance, names.exit, contact.other) end
    else
      local callback = entered and names.stay or names.enter
      contact.entered[instance], quiet = true, quiet and not callbacks[names.stay]
      if callbacks[callback] then lifecycle.call(instance, callback, argument(contact)) end
    end
  end
  contact.quiet_at = quiet and starts or nil
end

-- Exits come first, so a script that counts never sees two things in a place that holds one.
local function run(list)
  local count, kept = #list, 0
  if list.any_ended then
    for i = 1, count do
      if list[i].ended then deliver(list[i], list) end
    end
    for i = 1, count do
      local contact = list[i]
      list[i] = nil
      if not contact.ended then
        kept = kept + 1
        list[kept] = contact
      end
    end
    list.any_ended = false
  end
  for i = 1, #list do
    if list[i].quiet_at ~= lifecycle.starts then deliver(list[i], list) end
  end
end

local function begin(row, list)
  local contact = {
    receiver = objects.handle(row.slot), other = objects.handle(row.other) or objects.null[types.GameObject],
    list = list, id = row.pair, entered = {}, ended = false,
  }
  list[#list + 1], by_id[row.pair] = contact, contact
end

-- Takes in a row about a contact, and returns false for one about a character.
local function record(row)
  local kind = row.kind
  if kind == KIND.ENDED then
    local contact = by_id[row.pair]
    if contact then contact.ended, contact.list.any_ended, by_id[row.pair] = true, true, nil end
  elseif kind == KIND.TRIGGER_BEGAN then
    begin(row, triggers)
  elseif kind == KIND.COLLISION_BEGAN or kind == KIND.COLLISION_MEASURED then
    if kind == KIND.COLLISION_BEGAN then begin(row, collisions) end
    local contact = by_id[row.pair] -- A damaged save may have lacked it.
    if contact then contact.row, contact.measured = Row(row), step end
  else
    return false
  end
  return true
end

local function tell_character(row)
  local attached, callback = instances.on[row.slot] or NONE, CALLBACK_OF[row.kind]
  for i = 1, #attached do
    if listens(attached[i]) and row.kind == KIND.OnLeftGround then
      lifecycle.call(attached[i], callback)
    elseif listens(attached[i]) then
      lifecycle.call(attached[i], callback, row.nx, row.ny, row.nz)
    end
  end
end

local contacts = {}

-- The contacts that are under way, as plain data.
function contacts.export()
  local records = {}
  for _, list in ipairs({ triggers, collisions }) do
    for _, contact in ipairs(list) do
      local entered, row = {}, contact.row
      for _, instance in ipairs(instances.on[contact.receiver[KEY]] or NONE) do
        entered[#entered + 1] = contact.entered[instance] and instance.handle
      end
      records[#records + 1] = {
        id = contact.id, trigger = list == triggers, receiver = contact.receiver, other = contact.other,
        entered = entered, row = row and { row.nx, row.ny, row.nz, row.x, row.y, row.z },
      }
    end
  end
  return records
end

function contacts.import(records)
  for _, each in ipairs(records) do
    local list = each.trigger and triggers or collisions
    local contact = {
      receiver = each.receiver, other = each.other, list = list, id = each.id, entered = {}, ended = false,
      row = each.row and Row(0, 0, 0, 0, 0, unpack(each.row, 1, math.min(#each.row, 6))),
    }
    for _, handle in ipairs(each.entered) do contact.entered[instances.all[handle[KEY]] or NONE] = true end
    list[#list + 1], by_id[each.id] = contact, contact
  end
end

---@param batch string the rows of `events.py`
function contacts.deliver(batch)
  step = step + 1
  schedule.settle()
  local count, characters = #batch / ffi.sizeof(Row), {}
  for i = 0, count - 1 do
    local row = ffi.cast(RowPointer, batch)[i]
    if not record(row) then characters[#characters + 1] = Row(row) end
  end
  for _, row in ipairs(characters) do tell_character(row) end
  run(triggers)
  run(collisions)
end

return contacts
