-- Walks to and fro in a task, which waits two calls deep.
local Patrol = {}

local function walk(self, steps, direction)
  for _ = 1, steps do
    self.object:Translate(direction)
    Task.Wait()
  end
end

function Patrol.OnCreate(self)
  self.behavior:StartTask(function()
    while true do
      walk(self, 30, Vector3.right)
      walk(self, 30, -Vector3.right)
    end
  end)
end

return Patrol
