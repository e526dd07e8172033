-- Says when a joint of its object breaks.
local Breakage = {}

function Breakage.OnCreate(self)
  self.behavior:Subscribe("venus:joint_broke", function()
    print(self.object:GetName() .. " breaks loose")
  end)
end

return Breakage
