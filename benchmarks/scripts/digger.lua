local M = {}

function M.Update(self)
  local land = VoxelTerrain.Get(self.object)
  land:SetVoxel(24, 7, 24, not land:GetVoxel(24, 7, 24))
end

return M
