-- Scales a canvas with the screen, so that one layout serves every window. Put it on a root with `anchor: fill`.
Script.RunOn("client")

Script.Param("canvas", "Canvas", { type = "object", doc = "A child with `anchor: center`" })
Script.Param("least", Vector2.new(960, 720), { min = 1, doc = "The room that the layout needs" })

local M = {}

local function fit(self)
  local screen = Screen.GetSize()
  local scale = math.max(math.min(screen.x / self.least.x, screen.y / self.least.y), 0.1)
  self.canvas:SetSize(screen / scale)
  self.canvas:SetLocalScale(scale)
end

M.OnCreate, M.OnTransformChanged = fit, fit

return M
