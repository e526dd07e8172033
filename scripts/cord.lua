-- Stretches its object's cube between two others, to show a rope or a spring.
Script.Param("from", "", { type = "object" })
Script.Param("to", "", { type = "object" })

local Cord = {}

function Cord.LateUpdate(self)
  local from, to = self.from:GetPosition(), self.to:GetPosition()
  self.object:SetPosition((from + to) / 2)
  self.object:LookAt(to)
  self.object:SetLocalScale(Vector3.new(0.05, 0.05, (to - from):Length()))
end

return Cord
