-- Makes closures in Update, which LuaJIT cannot compile, around the API calls that spin.lua uses.
local M = {}

function M.Update(self)
  local function angle() return Time.Time() * self.speed end
  local turn = Quaternion.AngleAxis(angle(), Vector3.new(0, 1, 0))
  local function apply() self.object:SetLocalRotation(turn) end
  apply()
  self.last = function() return turn end
end

return M
