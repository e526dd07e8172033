-- Which end this is, and so which behaviors run here.
local instances = require("venus.base.instances")
local python = require("venus.base.python")

local role = {
  ---@type "offline"|"server"|"client"
  name = "offline",
}

local is_simulated = python.quick("network.is_simulated")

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

function role.become(name)
  role.name, instances.runs_elsewhere = name, name ~= "offline" and runs_elsewhere
end

return role
