-- Walks from stop to stop, and faces the way that it goes.
local Courier = {}

local function set_out(self)
  self.next = self.next % #self.stops + 1
  self.agent:SetDestination(GameObject.Find(self.stops[self.next]))
end

function Courier.OnCreate(self)
  self.agent, self.next = NavAgent.Get(self.object), 0
  self.behavior:Subscribe("venus:arrived", function()
    print(("%.1f s: %s reached %s"):format(Time.Time(), self.object:GetName(), self.stops[self.next]))
    set_out(self)
  end)
  set_out(self)
end

function Courier.Update(self)
  local velocity = self.agent:GetVelocity()
  if velocity:Length() > 0.5 then self.object:LookAt(self.object:GetPosition() + velocity) end
end

return Courier
