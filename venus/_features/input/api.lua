-- Keys, axes, actions and text, read from the arrays that `readings.py` keeps.
local ffi = require("ffi")
local binding_api = require("venus.features.input.binding_api")
local classes = require("venus.base.classes")
local config = require("venus.config")
local expect = require("venus.base.expect")
local focus = require("venus.features.input.focus")
local python = require("venus.base.python")
local instances = require("venus.base.instances")
local seats = require("venus.features.input.seats")
local stack = require("venus.base.stack")
local store = require("venus.base.store")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local shared = config.features.input
local band, KEY, ROWS, FLAGS = bit.band, types.KEY, shared.rows, shared.flags
local DOWN, PRESSED, RELEASED, REPEATED = FLAGS.DOWN, FLAGS.PRESSED, FLAGS.RELEASED, FLAGS.REPEATED
local SHOWN, DOOMED = config.flags.ACTIVE_IN_HIERARCHY, config.flags.DOOMED
local KEYS, LONGEST_QUOTE = shared.keys, 1024

local switches, view = seats.switches, seats.view

local FRAME = { whole = view(shared.frame.whole), unfocused = view(shared.frame.unfocused) }
local STEP = { whole = view(shared.step.whole), unfocused = view(shared.step.unfocused) }

local function is_on(instance)
  return instances.is_enabled(instance) and not instance.group.script.halted
end

-- 0 if nothing holds the focus. An object whose behaviors have all stopped could never hand it back.
local function focused_slot()
  local slot = focus.object and focus.object[KEY] or 0
  if slot == 0 or band(store.flags[slot], SHOWN + DOOMED) ~= SHOWN then return 0 end
  return (not instances.on[slot] or instances.first(slot, is_on)) and slot or 0
end

-- What the caller gets to see.
local function readings()
  local seated = switches.seated and seats.readings()
  if seated then return seated end
  local period, slot = switches.stepping and STEP or FRAME, focused_slot()
  if slot == 0 then return period.whole end
  local instance = stack.running_instance()
  return instance and instance.slot == slot and period.whole or period.unfocused
end

local function row_of(name)
  local row = ROWS[name]
  if not row then
    expect.string(1, name)
    python.ask("input.require_name", name:sub(1, LONGEST_QUOTE))
  end
  return row
end

local function has(name, flag)
  return band(readings().flags[row_of(name)], flag) ~= 0
end

---Keys, axes, actions, text and pointers.
---@class Input
local Input = require("venus.features.input.pointer_api")

---Whether it is held.
---@param name InputName
---@return boolean
function Input.IsDown(name)
  return (has(name, DOWN))
end

---Whether it went down in this frame or, in a fixed step, for this step.
---@param name InputName
---@return boolean
function Input.WasPressed(name)
  return (has(name, PRESSED))
end

---Whether it came up in this frame or step.
---@param name InputName
---@return boolean
function Input.WasReleased(name)
  return (has(name, RELEASED))
end

---Whether it went down or auto-repeated in this frame or step.
---@param name InputName
---@return boolean
function Input.WasRepeated(name)
  return (has(name, REPEATED))
end

---Its value. That of a key is 1 or 0.
---@param name InputName
---@return number
function Input.Axis(name)
  return readings().values[row_of(name)]
end

---The first key or button that went down in this frame or step. An auto-repeat does not count.
---@return string?
function Input.GetPressed()
  return KEYS[readings().pressed[0]]
end

---A copy of an action's keys and axes: a list or, if it has a negative side, lists under `positive` and `negative`.
---@param action ActionName
---@return string[]|{ positive: string[], negative: string[] }
function Input.GetBindings(action, ...)
  expect.string(1, action)
  return (wire.decode(python.ask("input.bindings", action:sub(1, LONGEST_QUOTE))))
end

---The UTF-8 typed in this frame or step.
---@return string
function Input.GetText()
  local text = readings().text
  return (ffi.string(text.bytes, text.length))
end

---While the object runs, only its behaviors see keys, buttons and text. Axes and pointers stay visible to all.
---@param object UIObject? nil gives the keys back to all
function Input.SetFocus(object)
  if type(object) ~= "nil" and not ffi.istype(types.UIObject, object) then
    expect.wrong(1, "a UIObject or nil", object)
  end
  focus.object = object
end

---The object that holds the focus. One that does not run holds none.
---@return UIObject?
function Input.GetFocus()
  return focused_slot() ~= 0 and focus.object or nil
end

---Asks the host to hide the cursor and keep it in place, as for mouse look.
---@param on boolean
function Input.SetCursorLocked(on)
  expect.boolean(1, on)
  switches.cursor_locked = on
end

classes.publish({ name = "Input", statics = Input, statics_for = binding_api })

return focused_slot
