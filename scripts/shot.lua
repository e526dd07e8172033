-- Flies straight ahead until it reaches self.enemy or burns out.
local SPEED, LIFETIME, REACH = 20, 2, 1

local hits = 0 -- One count for all shots.

local M = {}

function M.OnCreate(self)
  self.expires = Time.Time() + LIFETIME
end

function M.FixedUpdate(self)
  local shot, enemy = self.object, self.enemy
  shot:Translate(Vector3.forward * (SPEED * Time.DeltaTime()))
  if GameObject.Exists(enemy) and shot:GetPosition():Distance(enemy:GetPosition()) < REACH then
    hits = hits + 1
    print(("%.2f s: hit %d on %s"):format(Time.Time(), hits, enemy:GetName()))
    shot:Destroy()
  elseif Time.Time() >= self.expires then
    shot:Destroy()
  end
end

return M
