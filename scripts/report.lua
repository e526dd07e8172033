-- Prints where its object is in the world. Param: every, in frames.
local M = {}

function M.OnCreate(self)
  self.every = self.every or 60
end

-- LateUpdate comes after every Update, so it sees where things end up in this frame.
function M.LateUpdate(self)
  if Time.FrameCount() % self.every ~= 0 then return end
  local at = self.object:GetPosition()
  print(("%.2f s: %s is at (%.2f, %.2f, %.2f)"):format(Time.Time(), self.object:GetPath(), at.x, at.y, at.z))
end

return M
