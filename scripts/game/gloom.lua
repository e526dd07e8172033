-- Finds its way to a keeper, crouches as a warning, and pounces. Start it with `fsm: lurk`.
local space = require("game.lib.space")

Script.Param("body", "Body", { type = "object", doc = "What turns and is animated" })
Script.Param("sight", 8.5, { min = 0, doc = "Metres" })
Script.Param("pounce_speed", 9, { min = 0, doc = "Metres per second" })
Script.Param("warning", 0.45, { min = 0.01, doc = "Seconds that it crouches for" })

local POUNCE_FROM, BITE, GIVE_UP = 3.2, 1, 14 -- Metres.

local M = { lurk = {}, chase = {}, crouch = {}, pounce = {}, rest = {}, reel = {} }

local function animate(self, clip, loop)
  Animator.Get(self.body):Play(clip, { fade = 0.1, loop = loop })
end

-- As an `exit`. `to` is nil when the gloom is destroyed.
local function halt(self, _, _, to)
  if not to then return end
  self.agent:Stop()
  self.character:SetMoveVelocity(Vector3.zero)
end

-- It stops short of the sea, though it drops from a ledge.
local function rush(self, direction, speed)
  local is_safe = space.has_ground(self.object:GetPosition() + direction * 0.8, 4)
  self.character:SetMoveVelocity(direction * (is_safe and speed or 0))
end

function M.FixedUpdate(self)
  if self.object:GetPosition().y < 0 then self.object:Destroy() end -- The others shoved it into the sea.
end

function M.lurk.enter(self) animate(self, "idle", true) end

function M.lurk.update(self, fsm)
  self.target = space.nearest(self.object, "prey", self.sight)
  if self.target then fsm:Request("chase") end
end

function M.chase.enter(self)
  animate(self, "walk", true)
  if GameObject.Exists(self.target) then self.agent:SetDestination(self.target) end
end

function M.chase.update(self, fsm)
  space.turn(self.body, self.agent:GetVelocity())
  local target = self.target
  if not target:HasTag("prey") or target:GetPosition():Distance(self.object:GetPosition()) > GIVE_UP then
    fsm:Request("lurk")
  elseif space.nearest(self.object, "prey", POUNCE_FROM) then
    fsm:Request("crouch")
  end
end

function M.crouch.enter(self) animate(self, "crouch", false) end

function M.crouch.update(self, fsm, _, time)
  if not self.target:HasTag("prey") then return fsm:Request("lurk") end
  space.turn(self.body, space.heading(self.object, self.target))
  local is_above = self.target:GetPosition().y > self.object:GetPosition().y + 0.6
  if time >= self.warning then fsm:Request("pounce", { leap = is_above and 8.5 or 5 }) end
end

function M.pounce.enter(self, _, data)
  animate(self, "pounce", false)
  self.character:Jump(data.leap)
end

function M.pounce.update(self, fsm, _, time)
  rush(self, self.body:GetForward(), self.pounce_speed)
  local bitten = space.nearest(self.object, "prey", BITE)
  if bitten then Events.Send(bitten, "hurt") end
  if time >= 0.4 then fsm:Request("rest") end
end

-- A hit spoils a chase or a crouch, but not a pounce.
function M.pounce.can_transition(_, to) return to ~= "reel" end

function M.rest.update(_, fsm, _, time)
  if time >= 0.7 then fsm:Request("lurk") end
end

function M.reel.update(self, fsm, _, time)
  rush(self, -self.body:GetForward(), 3)
  if time >= 0.1 then fsm:Request("lurk") end
end

M.rest.enter, M.chase.exit, M.pounce.exit, M.reel.exit = M.lurk.enter, halt, halt, halt

local function on_hurt(self) FixedUpdateFSM.Get(self.object):Request("reel") end

-- No path leads to another terrace, but a leap does.
local function on_no_path(self) FixedUpdateFSM.Get(self.object):Request("crouch") end

function M.OnCreate(self)
  self.agent, self.character = NavAgent.Get(self.object), DynamicCharacter.Get(self.object)
  self.behavior:Subscribe("hurt", on_hurt)
  self.behavior:Subscribe("venus:no_path", on_no_path)
end

return M
