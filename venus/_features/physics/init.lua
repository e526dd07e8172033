-- Plugs physics into the engine.
require("venus.features.physics.api")
local contacts = require("venus.features.physics.contacts")
local store = require("venus.base.store")

local hooks = {}

-- A contact is measured at every step only for an object that listens for that.
function hooks.bind(instance)
  if instance.group.callbacks.OnCollisionStay then store.stays[instance.slot] = true end
end

local game = {
  shape = {
    contacts = { {
      id = "number", trigger = "boolean", receiver = "GameObject", other = "GameObject", entered = { "Behavior" },
      ["row?"] = { "number" },
    } },
  },
  save = function(record) record.contacts = contacts.export() end,
  load = function(record) contacts.import(record.contacts) end,
}

return { tick = contacts.deliver, hooks = hooks, saving = function() return { game = game } end }
