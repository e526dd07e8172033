-- Chases the player, crouches as a warning, and pounces. Start it with `fsm: lurk`.
local space = require("game.lib.space")

Script.Param("target", "/Player", { type = "object" })
Script.Param("body", "Body", { type = "object", doc = "What turns and squashes" })
Script.Param("sight", 8.5, { min = 0, doc = "Metres" })
Script.Param("speed", 4, { min = 0, doc = "Metres per second" })
Script.Param("pounce_speed", 9, { min = 0, doc = "Metres per second" })
Script.Param("warning", 0.45, { min = 0.01, doc = "Seconds that it crouches for" })

local POUNCE_FROM, BITE = 3.2, 1 -- Metres.

local M = { lurk = {}, chase = {}, crouch = {}, pounce = {}, rest = {}, reel = {} }

function M.FixedUpdate(self)
  if self.object:GetPosition().y < 0 then self.object:Destroy() end -- The others shoved it into the sea.
end

local function heading(self)
  return space.heading(self.object:GetPosition(), self.target:GetPosition())
end

local function squash(self, amount)
  self.body:SetLocalScale(Vector3.new(1 + amount, 1 - amount, 1 + amount))
end

-- Sets its level velocity, and leaves it to rise or fall.
local function drive(self, velocity)
  self.rigid_body:SetVelocity(velocity + Vector3.up * self.rigid_body:GetVelocity().y)
end

-- It stops short of the sea, though it drops from a ledge.
local function move(self, direction, speed)
  local ahead = self.object:GetPosition() + direction * 0.8
  drive(self, space.has_ground(ahead, 4) and direction * speed or Vector3.zero)
  space.turn(self.body, direction)
end

local function stop(self)
  drive(self, Vector3.zero)
end

function M.lurk.update(self, fsm, _, time)
  squash(self, 0.06 * math.sin(time * 3))
  if space.sees(self.object, self.target, self.sight) then fsm:Request("chase") end
end

function M.chase.update(self, fsm, _, time)
  squash(self, 0.14 * math.sin(time * 16))
  move(self, heading(self), self.speed)
  if space.sees(self.object, self.target, POUNCE_FROM) then
    fsm:Request("crouch")
  elseif not space.sees(self.object, self.target, self.sight * 1.5) then
    fsm:Request("lurk")
  end
end

M.chase.exit = stop

function M.crouch.update(self, fsm, _, time)
  squash(self, 0.4 * time / self.warning)
  if time >= self.warning then fsm:Request("pounce", { direction = heading(self) }) end
end

function M.pounce.enter(self)
  squash(self, -0.2)
  self.rigid_body:SetVelocity(Vector3.up * 5)
end

function M.pounce.update(self, fsm, data, time)
  move(self, data.direction, self.pounce_speed)
  if space.sees(self.object, self.target, BITE) then Events.Send(self.target, "hurt") end
  if time >= 0.4 then fsm:Request("rest") end
end

M.pounce.exit = stop

-- A hit can spoil a crouch, but not a pounce.
function M.pounce.can_transition(_, to)
  return to ~= "reel"
end

function M.rest.update(self, fsm, _, time)
  squash(self, 0.3 * math.cos(time * 18) * math.exp(-time * 5))
  if time >= 0.7 then fsm:Request("chase") end
end

function M.reel.update(self, fsm, _, time)
  squash(self, -0.25)
  drive(self, heading(self) * -3)
  if time >= 0.1 then fsm:Request("chase") end
end

M.reel.exit = stop

local function on_hurt(self)
  FixedUpdateFSM.Get(self.object):Request("reel")
end

function M.OnCreate(self)
  self.rigid_body = FixedRigidBody.Get(self.object)
  self.behavior:Subscribe("hurt", on_hurt)
end

return M
