-- Prints without end, and shows a new text in each frame.
local M = {}

function M.OnCreate(self)
  self.text = Text.Get(Prefab.Instantiate("banner"))
end

function M.Update(self)
  for _ = 1, 500 do print(math.random(), ("spam "):rep(40)) end
  self.text:SetText("spam " .. math.random())
  self.text:SetFontSize(math.random(8, 90))
end

return M
