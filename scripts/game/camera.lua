-- Glides to the view that "camera:view" last named or, after one that names none, follows this player's keeper.
Script.RunOn("client")
local space = require("game.lib.space")

Script.Param("view", "/Views/Title", { type = "object", doc = "Where it starts" })
Script.Param("offset", Vector3.new(0, 11.5, 11), { doc = "From the keeper to the camera" })
Script.Param("tilt", Quaternion.Euler(-44, 0, 0), { doc = "Its rotation as it follows" })

local M = {}

local function approach(self, position, rotation, t)
  self.object:SetPosition(self.object:GetPosition():Lerp(position, t))
  self.object:SetRotation(self.object:GetRotation():Slerp(rotation, t))
end

function M.LateUpdate(self)
  local keeper, shake = Net.GetCharacter(Net.GetPlayer()), Vector3.right * (self.shake * math.sin(Time.Time() * 55))
  if self.view then
    approach(self, self.view:GetPosition(), self.view:GetRotation(), space.ease(1.8))
  elseif keeper then
    approach(self, keeper:GetPosition() + self.offset + shake, self.tilt, space.ease(5))
  end
  self.shake = self.shake * (1 - space.ease(5))
end

function M.OnCreate(self)
  self.shake = 0
  approach(self, self.view:GetPosition(), self.view:GetRotation(), 1)
  self.behavior:Subscribe("camera:view", function(_, view) self.view = view end)
  self.behavior:Subscribe("camera:shake", function() self.shake = 3 end)
end

return M
