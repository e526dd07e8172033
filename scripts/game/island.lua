-- Builds the level from a map. A cell is a height and a sign, as in "2T"; ".." is sea.
Script.Param("map", "", { doc = "A line of cells for each row, from north to south" })
Script.Param("legend", {}, { doc = "The prefab that each sign stands for" })
Script.Param("lift", {}, { doc = "For the signs whose prefabs are centred, how many metres above the ground" })
Script.Param("gravity", 26, { min = 0, doc = "Metres per second squared; more than Earth's makes jumps crisp" })

local CELL = 2 -- Metres a side.

local M = {}

function M.OnCreate(self)
  Physics.SetGravity(Vector3.down * self.gravity)
  local boxes, z = {}, 0
  for line in self.map:gmatch("[^\n]+") do
    local x = 0
    for digit, sign in line:gmatch("(%S)(%S)") do
      local height, prefab = tonumber(digit), self.legend[sign]
      if height then table.insert(boxes, { from = { x, -1, z }, to = { x + CELL - 1, height - 1, z + CELL - 1 } }) end
      if prefab then
        local middle = Vector3.new(x + CELL / 2, (height or 0) + (self.lift[sign] or 0), z + CELL / 2)
        Prefab.Instantiate(prefab, { position = middle, rotation = Quaternion.Euler(0, math.random(4) * 90, 0) })
      end
      x = x + CELL
    end
    z = z + CELL
  end
  VoxelTerrain.Get(self.object):SetBoxes(boxes)
end

return M
