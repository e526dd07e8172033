-- Floats up and down, and turns. Put it on a child, so that the parent's collider stays still.
Script.Param("height", 0.18, { doc = "Metres each way" })
Script.Param("spin", 110, { doc = "Degrees per second" })

local M = {}

function M.OnCreate(self)
  self.home, self.phase = self.object:GetLocalPosition(), math.random() * 2 * math.pi
end

function M.Update(self)
  self.object:SetLocalPosition(self.home + Vector3.up * (self.height * math.sin(Time.Time() * 2.5 + self.phase)))
  self.object:Rotate(Quaternion.Euler(0, self.spin * Time.DeltaTime(), 0))
end

return M
