local M = {}

function M.OnCollisionEnter(self, collision)
  self.hits, self.impulse = (self.hits or 0) + 1, collision.impulse
end

return M
