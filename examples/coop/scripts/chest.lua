-- Opens on request, once all the players are beside it.
local REACH = 3.5

local function open(self)
  for _, player in ipairs(Net.GetPlayers()) do
    if Vector3.Distance(Net.GetCharacter(player):GetPosition(), self.object:GetPosition()) > REACH then
      Net.Reject(("Player %d is too far from the chest"):format(player))
    end
  end
  self.opened = true
  Mesh.Get(self.object):SetEmissive("#c09020")
end

local M = {}

function M.OnCreate(self)
  self.opened = false
  self.behavior:Handle("open", open)
end

return M
