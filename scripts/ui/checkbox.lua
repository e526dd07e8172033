-- A box that a click ticks or clears. It needs a text. Params: label, and ticked.
local M = {}

local function show(self)
  Text.Get(self.object):SetText((self.ticked and "[x] " or "[ ] ") .. self.label)
end

M.OnCreate = show

function M.OnPointerClick(self)
  self.ticked = not self.ticked
  show(self)
end

return M
