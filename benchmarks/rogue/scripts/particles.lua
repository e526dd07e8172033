-- Asks for more particles and sounds than there may be.
local M = {}

function M.OnCreate(self)
  self.emitter = Particles.Get(Prefab.Instantiate("fountain", { parent = self.object }))
end

function M.Update(self)
  self.emitter:Burst(10000)
  for _ = 1, 20 do Audio.PlayOneShot("game:game/hit") end
end

return M
