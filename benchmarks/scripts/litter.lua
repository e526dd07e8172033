-- Makes a table, a vector and a string in every frame, and keeps them until the next.
local M = {}

function M.Update(self)
  self.last = { at = self.object:GetPosition(), label = "frame " .. Time.FrameCount() .. " of " .. self.number }
end

return M
