-- Walks round in a circle, and now and then stops to wave.
local Rounds = {}

local SPEED, TURN = 0.95, 30

function Rounds.OnCreate(self)
  self.animator = Animator.Get(self.object)
  self.pace = 0
  self.behavior:StartTask(function()
    while true do
      self.animator:Play("Walk", { fade = 0.3 })
      Task.Wait(3)
      self.animator:Play("Wave", { fade = 0.3, loop = false })
      print(self.object:GetName() .. " waves")
      Task.WaitForEvent("venus:animation_ended")
      self.animator:Play("Idle", { fade = 0.3 })
      Task.Wait(1.5)
    end
  end)
end

function Rounds.Update(self)
  local dt = Time.DeltaTime()
  local wanted = self.animator:GetClip() == "Walk" and 1 or 0
  self.pace = self.pace + math.clamp(wanted - self.pace, -dt / 0.3, dt / 0.3)
  local object = self.object
  object:SetRotation(Quaternion.Euler(0, TURN * self.pace * dt, 0) * object:GetRotation())
  object:SetPosition(object:GetPosition() + object:GetRotation() * Vector3.forward * (SPEED * self.pace * dt))
end

return Rounds
