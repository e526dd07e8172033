-- Space switches its object's camera between perspective and an orthographic view.
local HEIGHT = 9

local M = {}

function M.Update(self)
  local camera = Camera.Get(self.object)
  if camera and Input.WasPressed("space") then camera:SetOrthographic(camera:GetOrthographic() > 0 and 0 or HEIGHT) end
end

return M
