-- The Save class.
local blame = require("venus.base.blame")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local dry_run = require("venus.behaviors.dry_run")

local LONGEST_NAME = 1000 -- Far past what is accepted.

local function name_of(slot)
  expect.string(1, slot)
  if #slot > LONGEST_NAME then blame.raise("a slot is a plain name, and this one is too long") end
  return slot
end

local function transfer(loads, slot)
  if dry_run.is_on() then
    python.ask("storage.check_slot", slot)
  else
    local _, _, place = blame.call_site()
    python.ask("storage.queue_transfer", loads, slot, place.file, place.line)
  end
end

---Saved games, each in a named slot.
---@class Save
local Save = {}

---Saves the whole game at the end of the frame, then emits `venus:save_written` or `venus:save_failed`.
---@param slot string a plain name, in any letter case
function Save.Write(slot)
  transfer(false, name_of(slot))
end

---Replaces the game with a saved one at the end of the frame, then emits `venus:save_loaded` or `venus:save_failed`.
---@param slot string
function Save.Load(slot)
  transfer(true, name_of(slot))
end

---Whether the slot holds a save now. One that is to be written at the end of this frame is not there yet.
---@param slot string
---@return boolean
function Save.Exists(slot)
  return python.ask(dry_run.is_check() and "storage.check_slot" or "storage.has_slot", name_of(slot)) == true
end

classes.publish({ name = "Save", statics = Save })
