-- Drifts over the island behind the title, follows the player in play, and admires the beacon after a win.
local space = require("game.lib.space")

Script.Param("player", "/Player", { type = "object" })
Script.Param("beacon", "/Beacon", { type = "object" })
Script.Param("offset", Vector3.new(0, 11.5, 12), { doc = "From the player to the camera" })
Script.Param("stiffness", 5, { min = 0, doc = "How quickly it catches up" })

local M = {}

-- Each shot gives the point to look at, and the camera's offset from it.
local SHOTS = {}

---@param self Self|table
function SHOTS.title(self)
  local sway = Quaternion.Euler(0, -14 + 9 * math.sin(Time.Time() * 0.2), 0)
  return self.beacon:GetPosition() + Vector3.new(-11, -3, 15), sway * Vector3.new(0, 17, 42)
end

function SHOTS.follow(self)
  return self.player:GetPosition() + Vector3.forward, self.offset
end

---@param self Self|table
function SHOTS.beacon(self)
  return self.beacon:GetPosition() + Vector3.new(-4, 2.5, 0), Vector3.new(0, 4, 15)
end

function M.LateUpdate(self)
  local focus, arm = SHOTS[self.shot](self)
  local t = space.ease(self.stiffness)
  self.focus, self.arm, self.shake = self.focus:Lerp(focus, t), self.arm:Lerp(arm, t * 0.6), self.shake * (1 - t)
  local point = self.focus + Vector3.right * (self.shake * math.sin(Time.Time() * 55))
  self.object:SetPosition(point + self.arm)
  self.object:LookAt(point)
end

local function on_started(self) self.shot = "follow" end
local function on_won(self) self.shot = "beacon" end

local function on_health(self, points)
  if points < self.health then self.shake = 0.3 end
  self.health = points
end

function M.OnCreate(self)
  self.shot, self.shake, self.health = "title", 0, 0
  self.focus, self.arm = SHOTS.title(self)
  self.behavior:Subscribe("game:started", on_started)
  self.behavior:Subscribe("game:won", on_won)
  self.behavior:Subscribe("player:health", on_health)
end

return M
