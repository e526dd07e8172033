-- An item that can be dragged to any empty object tagged "slot".
local M = {}

function M.OnPointerDown(self, source)
  if self.carrier then return end -- Another finger has it.
  self.carrier, self.home = source, self.object:GetParent()
  -- As the last root it is drawn on top, and the pointer has to see through it to find a slot.
  self.object:SetParent(nil)
  self.object:SetBlocksPointer(false)
  self.grip = self.object:GetLocalPosition() - Input.PointerPosition(source)
end

function M.OnPointerDrag(self, source)
  if source ~= self.carrier then return end
  self.object:SetLocalPosition(Input.PointerPosition(source) + self.grip)
end

function M.OnPointerUp(self, source)
  if source ~= self.carrier then return end
  local under = Input.PointerTarget(source)
  local slot = under and under:HasTag("slot") and #under:GetChildren() == 0 and under or self.home
  self.object:SetParent(slot)
  self.object:SetLocalPosition(Vector2.zero)
  self.object:SetBlocksPointer(true)
  self.carrier = nil
  print(("%s is in %s"):format(self.object:GetName(), slot:GetName()))
end

return M
