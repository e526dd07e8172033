-- Attaches the script that "rogue:run" names to a new object. Each is a script apart, since a halt stops a whole one.
local M = {}

local function run(_, script)
  local object = GameObject.Create("Rogue")
  object:SetPosition(Vector3.new(21, 6, 24))
  Behavior.Attach(object, script)
end

function M.OnCreate(self)
  self.behavior:Subscribe("rogue:run", run)
end

return M
