-- The script that api.py puts each call into.
-- luacheck: ignore 211 221 231
local M = {}

local deep = GameObject.Find("Deep")

function M.OnCreate(self)
  self.seed = self.number * 0.618 % 1
  Mesh.Attach(self.object)
  GameObject.Create("Gun", self.object)
  if self.number == 0 then self.behavior:Subscribe("heard", function(_, value) self.heard = value end) end
end

function M.Update(self)
  local o, s, r = self.object, self.seed, nil
  local v, w, q = Vector3.new(s - 0.5, 1, 0.4 - s * s), Vector3.new(1, s, 2), Quaternion.new(0, 0.6, 0, 0.8)
  -- The call
  self.result = r or false
end

return M
