-- Effects that any script can set off.
local M = {}

-- Scatters `count` chips of debris.
function M.burst(position, color, count)
  for _ = 1, count do
    local velocity = Vector3.new(math.random() * 8 - 4, math.random() * 6 + 2, math.random() * 8 - 4)
    Prefab.Instantiate("game/debris", {
      position = position,
      params = { ["game/debris"] = { color = color, velocity = velocity } },
    })
  end
end

return M
