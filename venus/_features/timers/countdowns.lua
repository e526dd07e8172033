-- The objects that `Destroy` was given a delay for. These belong to no behavior, so they outlast the one that asked.
local clock = require("venus.base.clock")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local services = require("venus.behaviors.services")
local timer_heap = require("venus.behaviors.timer_heap")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local KEY = types.KEY

local countdowns = {}

-- The heap asks what it holds for the clock of its instance.
local CLOCKS = { [false] = { group = { ui = false } }, [true] = { group = { ui = true } } }

-- One for each slot, so those of objects that went sooner cannot pile up.
local by_slot = {}
local doom = python.quick("doom")

local function add(object, due, order, frame)
  local slot, ui = object[KEY], objects.is_ui(object[KEY])
  if by_slot[slot] then timer_heap.remove(by_slot[slot]) end
  by_slot[slot] = {
    object = object, instance = CLOCKS[ui], due = due, order = order, frame = frame, within = false, at = false,
  }
  services.start_ticking(ui)
  timer_heap.add(by_slot[slot])
end

-- Of two delays, the one that ends first counts.
function countdowns.start(slot, seconds)
  local due, earlier = timer_heap.now(CLOCKS[objects.is_ui(slot)]) + seconds, by_slot[slot]
  if earlier and earlier.within and earlier.object[KEY] == slot and earlier.due <= due then return end
  services.started = services.started + 1
  add(objects.handle(slot), due, services.started, clock.frame)
end

function countdowns.finish(countdown)
  local slot = countdown.object[KEY]
  if objects.exists(slot) then lifecycle.refresh(wire.slots(doom(slot))) end
end

---@type Part
countdowns.saver = {
  shape = {
    ["countdowns?"] = { { object = "GameObject|UIObject", due = "number", order = "number", frame = "number" } },
  },
}

function countdowns.saver.save(record)
  local list = {}
  for _, each in pairs(by_slot) do
    if each.within and objects.exists(each.object[KEY]) then
      list[#list + 1] = { object = each.object, due = each.due, order = each.order, frame = each.frame }
    end
  end
  table.sort(list, function(a, b) return a.order < b.order end)
  record.countdowns = list[1] and list or nil
end

function countdowns.saver.load(record)
  for _, each in ipairs(record.countdowns or {}) do
    if each.object[KEY] ~= 0 then add(each.object, each.due, each.order, each.frame) end
  end
end

return countdowns
