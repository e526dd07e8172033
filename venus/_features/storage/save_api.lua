-- The Save class.
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local config = require("venus.config")
local expect = require("venus.base.expect")
local origin = require("venus.base.origin")
local plain_data = require("venus.features.storage.plain_data")
local python = require("venus.base.python")
local dry_run = require("venus.behaviors.dry_run")
local wire = require("venus.base.wire")

local LARGEST_INFO = config.features.storage.largest_info
local check_info = plain_data.checker("the info", ("the info is limited to %d KB"):format(LARGEST_INFO / 1024))
local LONGEST_NAME = 1000 -- Far past what is accepted.

local function name_of(slot)
  expect.string(1, slot)
  if #slot > LONGEST_NAME then blame.raise("a slot is a plain name, and this one is too long") end
  return slot
end

local function transfer(mod, verb, slot, info)
  if dry_run.is_on() then
    python.ask("storage.check_slot", origin.mod(mod), slot, verb)
  else
    local place = blame.caller()
    python.ask("storage.queue_transfer", origin.mod(mod), slot, verb, place.file, place.line, info)
  end
end

---What `Save.List` says of a slot.
---@class SlotEntry
---@field slot string Its name, as `id:slot` if it is another's
---@field written number When it was written, in seconds since 1970
---@field info any What `Save.Write` was given, or nil if none can be read

local function statics_for(mod)
  ---Saved games, each in a named slot. A mod has slots of its own, and may load the game's as `game:quick`.
  ---@class Save
  local Save = {}

  ---Saves the whole game at the end of the frame, then emits `venus:save_written` or `venus:save_failed`.
  ---@param slot string a plain name, in any letter case
  ---@param info any? plain data of up to 4 KB, for `Save.List` to give
  function Save.Write(slot, info)
    name_of(slot)
    check_info(info, 0, LARGEST_INFO + 2)
    transfer(mod, "Write", slot, wire.encode(info))
  end

  ---Replaces the game with a saved one at the end of the frame, then emits `venus:save_loaded` or `venus:save_failed`.
  ---@param slot string
  function Save.Load(slot)
    transfer(mod, "Load", name_of(slot))
  end

  ---Removes a slot at the end of the frame. One that is not there is no fault.
  ---@param slot string
  function Save.Delete(slot)
    transfer(mod, "Delete", name_of(slot))
  end

  ---The slots that hold a save now, newest first. It reads only the start of each file.
  ---@return SlotEntry[]
  function Save.List()
    return dry_run.is_check() and {} or wire.decode(python.ask("storage.list_slots", origin.mod(mod)))
  end

  ---Whether the slot holds a save now. One that is to be written at the end of this frame is not there yet.
  ---@param slot string
  ---@return boolean
  function Save.Exists(slot)
    local request = dry_run.is_check() and "storage.check_slot" or "storage.has_slot"
    return python.ask(request, origin.mod(mod), name_of(slot)) == true
  end

  return Save
end

classes.publish({ name = "Save", statics_for = statics_for })
