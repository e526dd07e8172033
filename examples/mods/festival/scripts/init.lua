local Festival = {}

function Festival.OnCreate(self)
  self.behavior:Subscribe("venus:scene_loaded", function()
    Prefab.Instantiate("lanterns:lantern", { position = Vector3.new(0, 3, 0) })
  end)
end

return Festival
