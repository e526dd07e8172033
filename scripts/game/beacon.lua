-- The goal. It is lit when a keeper comes, and no ember is left to gather.
Script.Param("flame", "Flame", { type = "object" })

local M = {}

function M.OnTriggerEnter(self)
  if self.flame:IsActive() or GameObject.FindAllWithTag("ember")[1] then return end
  self.flame:SetActive(true)
  Events.Emit("beacon:lit")
end

return M
