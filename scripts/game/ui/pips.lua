-- A row of icons for an event that gives (count, total).
Script.Param("event", "player:health")
Script.Param("image", "game/heart.png", { type = "asset" })
Script.Param("color", Color.Hex("#ff5d73"))

local EMPTY, SIZE = Color.Hex("#ffffff30"), Vector2.new(30, 30)

local M = {}

local function on_count(self, count, total)
  for _ = #self.object:GetChildren() + 1, total do
    local pip = UIObject.Create("Pip", self.object)
    pip:SetSize(SIZE)
    Image.Attach(pip, { image = self.image })
  end
  for index, pip in ipairs(self.object:GetChildren()) do
    Image.Get(pip):SetColor(index <= count and self.color or EMPTY)
  end
end

function M.OnCreate(self)
  self.behavior:Subscribe(self.event, on_count)
end

return M
