-- Raises the pitch of its object's audio source by an octave, then stops it. Param: seconds.
local M = {}

function M.OnCreate(self)
  self.source, self.rung = AudioSource.Get(self.object), 0
  print(("%s rings with %s"):format(self.object:GetName(), self.source:GetClip()))
end

function M.Update(self)
  self.rung = self.rung + Time.DeltaTime()
  self.source:SetPitch(1 + self.rung / self.seconds)
  if self.rung < self.seconds then return end
  -- The source stops with its object, but a one-shot plays to its end.
  Audio.PlayOneShot("chime")
  print(self.object:GetName() .. " falls silent")
  self.object:Destroy()
end

return M
