-- Goes on a trigger. Raises the child named Leaf while anything tagged "visitor" is inside.
local RISE, SPEED = Vector3.new(0, 3, 0), 6

local M = {}

function M.OnCreate(self)
  self.leaf = self.object:Find("Leaf")
  self.shut = self.leaf:GetLocalPosition()
  self.visitors = {}
end

function M.OnTriggerEnter(self, other)
  if not other:HasTag("visitor") then return end
  if not next(self.visitors) then print("the door opens for " .. other:GetName()) end
  self.visitors[other] = true
end

-- A visitor that was destroyed has no tags any more, but its handle is still the same key.
function M.OnTriggerExit(self, other)
  if not self.visitors[other] then return end
  self.visitors[other] = nil
  if not next(self.visitors) then print("the door shuts") end
end

function M.FixedUpdate(self)
  local goal = next(self.visitors) and self.shut + RISE or self.shut
  self.leaf:SetLocalPosition(self.leaf:GetLocalPosition():MoveTowards(goal, SPEED * Time.DeltaTime()))
end

return M
