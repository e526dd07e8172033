-- Which end this is, and so which behaviors run here.
local hooks = require("venus.base.hooks")
local instances = require("venus.base.instances")
local python = require("venus.base.python")

local role = {
  ---@type "offline"|"server"|"client"
  name = "offline",
}

local is_simulated = python.quick("network.is_simulated")
local has_served = false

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

function role.become(name)
  if name == "server" and not has_served then
    has_served = true
    hooks.add({ switch = report_switch, transit = report_switch })
  end
  role.name, instances.runs_elsewhere = name, name ~= "offline" and runs_elsewhere
  instances.has_stand_ins = name == "client"
end

return role
