-- What Python calls. All but the role is loaded on first use.
local channels = require("venus.behaviors.channels")
local hooks = require("venus.base.hooks")
local objects = require("venus.base.objects")
local role = require("venus.features.network.sharing.role")

local entries = {}

function entries.become(name)
  role.become(name)
  if name ~= "offline" then require("venus.features.network.sharing.fields").follow() end
end

function entries.join_alone()
  if channels.named["venus:player_joined"] then hooks.announce("venus:player_joined", 1, nil) end
end

function entries.is_valid(bytes, finite)
  return (require("venus.features.network.sharing.values").decode_all(bytes, finite))
end

function entries.watch_fields(slot)
  require("venus.features.network.sharing.changes").watch(slot)
end

function entries.switches(slot)
  return require("venus.features.network.sharing.fields").switches(slot)
end

function entries.changed_fields()
  return require("venus.features.network.sharing.changes").take()
end

function entries.receive_field(...)
  return require("venus.features.network.sharing.fields").receive(...)
end

function entries.find_lacking()
  require("venus.features.network.sharing.fields").find_lacking()
end

function entries.hear(bytes)
  return require("venus.features.network.sharing.events").hear(bytes)
end

function entries.forget_names(slot)
  objects.names[slot], objects.tags[slot] = nil, nil
end

function entries.forget_components(slot)
  require("venus.api.component").forget_removed(slot)
end

return entries
