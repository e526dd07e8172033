-- Asks for the chest to be opened, and shows how that went.
Script.RunOn("client")

local function answered(self, _, refusal)
  if refusal then self.label:SetText(refusal) end
end

local M = {}

function M.OnCreate(self)
  self.label, self.chest = Text.Get(self.object), GameObject.Find("/Chest")
end

function M.Update(self)
  if Behavior.Get(self.chest, "chest"):GetSelf().opened then
    self.label:SetText("The treasure is yours!")
  elseif Input.WasPressed("use") then
    self.behavior:Ask(self.chest, "open", {}, answered)
  end
end

return M
