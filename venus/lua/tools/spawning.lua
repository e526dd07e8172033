-- `Prefab.Instantiate` for the host. It runs as typed code does: as the game's, and under the limits.
local installer = require("venus.behaviors.installer")
local sandbox = require("venus.scripts.sandbox")
local typed = require("venus.tools.typed")

local Prefab = sandbox.bound.Prefab(typed.script())

local spawning = {}

-- Gives the root, or why there is none.
function spawning.instantiate(name, options)
  if options.params then installer.from_host[options.params] = true end
  local ok, result = typed.call(function() return (Prefab.Instantiate(name, options)) end)
  -- The place of the call is in no script, so it means nothing to the host.
  return ok and result or (result:gsub("^.-Prefab%.Instantiate: ", ""):gsub("^%[venus%]%S*: ", ""))
end

return spawning
