-- Aims at another object and fires at it.
Script.Param("target", "Target", { type = "object" })
Script.Param("reload", 0.5, { min = 0, doc = "Seconds between shots" })

-- After the scripts that move things, so that it aims at where the target is now.
Script.Order(10)

local M = {}

function M.OnCreate(self)
  self.next_shot = Time.Time() + self.reload
end

local function fire(self)
  local shot = GameObject.Create("Shot")
  shot:SetPosition(self.object:GetPosition())
  shot:SetRotation(self.object:GetRotation())
  Mesh.Attach(shot, { shape = "sphere", color = Color.Hex("#ffcc33") })
  -- Attach injects no params, so the shot is told of its target through its self table.
  Behavior.Attach(shot, "shot"):GetSelf().enemy = self.target
end

function M.Update(self)
  -- The handle of a destroyed object is still truthy, so ask.
  if not GameObject.Exists(self.target) then return end
  self.object:LookAt(self.target:GetPosition())
  if Time.Time() >= self.next_shot then
    self.next_shot = self.next_shot + self.reload
    fire(self)
  end
end

return M
