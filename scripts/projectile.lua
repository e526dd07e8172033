-- Says what it hits, and how hard. Its rigid body needs collision_events.
local M = {}

function M.OnCollisionEnter(self, collision)
  -- On voxel terrain, gameObject is a stale handle. That is truthy, so ask whether it exists.
  local what = GameObject.Exists(collision.gameObject) and collision.gameObject:GetName() or "the terrain"
  print(("%s hit %s with %.0f N s"):format(self.object:GetName(), what, collision.impulse))
end

return M
