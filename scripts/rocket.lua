-- Counts down, then climbs. Params: countdown, in half seconds, and orbit, a height in metres.

local SPEED = 10

local M = {}

local function height(self)
  return self.object:GetPosition().y
end

local function launch(self, countdown, orbit)
  for count = countdown, 1, -1 do
    print(count .. "...")
    Task.Wait(0.5)
  end
  print("lift-off")
  local radio = self.behavior:Every(0.5, function() print(("%.0f m"):format(height(self))) end)
  while height(self) < orbit do
    Task.Wait()
    self.object:Translate(Vector3.up * SPEED * Time.DeltaTime())
  end
  radio:Cancel()
  print("in orbit")
end

-- The task and its timer rest while the rocket is off, and end if it is destroyed.
function M.OnCreate(self)
  self.behavior:StartTask(launch, self.countdown or 3, self.orbit or 20)
end

return M
