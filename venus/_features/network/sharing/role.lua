-- Which end this is, and so which behaviors run here.
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local python = require("venus.base.python")
local stack = require("venus.base.stack")
local store = require("venus.base.store")

-- Why a script that works offline may meet a nil.
local CAUSES = {
  client = "a shared object's `self` has only its params and synced fields, and a shared prefab's instance is a "
    .. "stand-in that never starts; see `sync` and Net.IsServer()",
  server = "players come after the scene has started, and none is player 0; see venus:player_joined and Script.RunOn",
}

local role = {
  ---@type "offline"|"server"|"client"
  name = "offline",
}

local is_simulated = python.quick("network.is_simulated")
local is_hooked = false

function role.simulates(slot, ...)
  if role.name ~= "client" then return true end
  is_simulated(slot)
  return python.results[1] ~= 0
end

---@param instance Instance
local function runs_elsewhere(instance)
  local wanted = instance.group.script.run_on
  if wanted then return wanted ~= "both" and wanted ~= role.name end
  return not role.simulates(instance.slot)
end

local function report_switch(instance)
  if role.name == "server" then python.ask("network.switched", instance.slot) end
end

-- On a server, the player who owns a behavior's object. Otherwise 0.
---@param instance Instance?
function role.acts_for(instance)
  return role.name == "server" and instance and store.player[instance.slot] or 0
end

-- A script that was written for one player must not let each of many stop the server.
local function quit_for_owner()
  local player = role.acts_for(stack.depth > 0 and stack.running_instance() or nil)
  if player ~= 0 then python.ask("network.quit_for", player) end
  return player ~= 0
end

---@param fault Fault
local function explain(fault)
  local place, cause = fault.frames[1], CAUSES[role.name]
  if cause and place.line and string.find(fault.message, "%f[%a]nil%f[%A]") then
    python.ask("warn", place.file, place.line, ("if this works offline: on a %s, %s"):format(role.name, cause))
  end
end

function role.become(name)
  if name ~= "offline" and not is_hooked then
    is_hooked = true
    hooks.add({ switch = report_switch, transit = report_switch, quit = quit_for_owner, explain = explain })
  end
  role.name, instances.runs_elsewhere = name, name ~= "offline" and runs_elsewhere
  instances.has_stand_ins = name == "client"
end

return role
