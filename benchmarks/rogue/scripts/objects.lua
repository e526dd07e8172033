-- Makes objects until it may not, each with a name and a tag that none has had before.
local M = {}

function M.Update(self)
  for _ = 1, 400 do
    local name = "junk" .. math.random(1e9)
    local junk = Prefab.Instantiate("junk", { parent = self.object })
    junk:SetLocalPosition(Vector3.new(math.random() - 0.5, math.random(), math.random() - 0.5) * 40)
    junk:SetName(name)
    junk:AddTag(name)
    GameObject.Find(name)
    GameObject.FindAllWithTag(name)
    Events.Emit(name)
  end
end

return M
