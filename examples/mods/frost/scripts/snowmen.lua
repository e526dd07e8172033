local snowmen = require("data.snowmen")

local Snowmen = {}

function Snowmen.OnCreate(self)
  for _, each in ipairs(snowmen) do
    local position = Vector3.new(unpack(each.position))
    local snowman = Prefab.Instantiate("snowman", { parent = self.object, position = position })
    snowman:SetLocalScale(Vector3.one * each.scale)
    if Mods.IsLoaded("lanterns") then
      local above, params = position + Vector3.up * 2, { ["lanterns:flicker"] = { color = "blue" } }
      Prefab.Instantiate("lanterns:lantern", { parent = snowman, position = above, params = params })
    end
  end
end

return Snowmen
