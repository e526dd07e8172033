-- Builds the level from a map. A cell is a height and a sign, as in "2T"; ".." is sea.
-- The child terrain "Rock" gets the cliffs, and the child that is named after a height gets the turf at that height.
Script.Param("map", "", { doc = "A line of cells for each row, from north to south" })
Script.Param("legend", {}, { doc = "The prefab that each sign stands for" })
Script.Param("lift", {}, { doc = "For the signs whose prefabs are centred, how many metres above the ground" })
Script.Param("gravity", 26, { min = 0, doc = "Metres per second squared; more than Earth's makes jumps crisp" })

local CELL = 2 -- Metres a side.
local TURF = 0.5 -- Metres deep.

local M = {}

-- Adds to a terrain's list the voxels of one cell, between two heights in metres.
local function fill(self, boxes, name, column, row, bottom, top)
  local object = self.object:Find(name)
  local terrain = assert(VoxelTerrain.Get(object))
  local low = object:InverseTransformPoint(Vector3.new(column * CELL, bottom, row * CELL)) / terrain:GetVoxelSize()
  local high = low + Vector3.new(CELL, top - bottom, CELL) / terrain:GetVoxelSize() - Vector3.one
  boxes[terrain] = boxes[terrain] or {}
  table.insert(boxes[terrain], { from = low, to = high })
end

function M.OnCreate(self)
  Physics.SetGravity(-Vector3.up * self.gravity)
  local boxes, row = {}, 0
  for line in self.map:gmatch("[^\n]+") do
    local column = 0
    for digit, sign in line:gmatch("(%S)(%S)") do
      local height, prefab = tonumber(digit), self.legend[sign]
      if height then
        fill(self, boxes, "Rock", column, row, -1 - TURF, height - TURF)
        fill(self, boxes, digit, column, row, height - TURF, height)
      end
      if prefab then
        local middle = Vector3.new((column + 0.5) * CELL, (height or 0) + (self.lift[sign] or 0), (row + 0.5) * CELL)
        Prefab.Instantiate(prefab, { position = middle, rotation = Quaternion.Euler(0, math.random(4) * 90, 0) })
      end
      column = column + 1
    end
    row = row + 1
  end
  for terrain, list in pairs(boxes) do terrain:SetBoxes(list) end
end

return M
