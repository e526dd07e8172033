-- The accessors of `shown_in`, which are declared with the other UI keys.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local expect = require("venus.base.expect")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local types = require("venus.base.types")
local UIObject = require("venus.api.ui_object").methods
local wire = require("venus.base.wire")

local NONE = {}

UIObject["GetShownIn"] = function(self, ...)
  local slot = expect.receiver(types.UIObject, "a UIObject", self)
  if slot == 0 then return nil end
  return (wire.decode(python.ask("machines.shown_in", slot)))
end

UIObject["SetShownIn"] = function(self, names)
  local slot = expect.receiver(types.UIObject, "a UIObject", self)
  local bytes = wire.try_encode(names) or expect.wrong(1, "a state's name or a list of them", names)
  if not objects.exists(slot) then return end
  calls.prepare(true)
  local place = blame.caller() or NONE
  python.ask("machines.set_shown_in", slot, bytes, place.file or "", place.line or 0)
  lifecycle.refresh({})
  calls.checkpoint()
end
