-- A keeper: runs, jumps and fires while its player plays. Start it with `fsm: waiting`.
-- Its owner's client predicts it, so the prefab syncs each field that one step leaves for the next.
local space = require("game.lib.space")

Script.Param("speed", 7, { min = 0, doc = "Metres per second" })
Script.Param("jump_speed", 9.3, { min = 0, doc = "Metres per second" })
Script.Param("body", "Body", { type = "object", doc = "What is animated" })

local LENIENCE = 0.12 -- A jump counts this many seconds before landing, or after leaving a ledge.
local SEA_LEVEL = 0.2

local M = { waiting = {}, playing = {}, cheering = {} }

local function move(self, push, dt)
  if push ~= Vector3.zero then self.facing = push:Normalized() end
  self.velocity = self.velocity:MoveTowards(push * self.speed, 70 * dt)
  self.rise = self.rise + Physics.GetGravity().y * dt
  self.character:Move((self.velocity + Vector3.up * self.rise) * dt)
  if self.character:IsGrounded() then self.rise = math.max(self.rise, 0) end
  space.turn(self.object, self.facing)
end

local function jump(self, dt)
  self.footing = self.character:IsGrounded() and LENIENCE or math.max(self.footing - dt, 0)
  self.urge = Input.WasPressed("jump") and LENIENCE or math.max(self.urge - dt, 0)
  if self.footing == 0 or self.urge == 0 then return end
  self.footing, self.urge, self.rise = 0, 0, self.jump_speed
  Audio.PlayOneShot("game/jump", 0.35, "effects")
end

-- The sea costs a heart, and gives the keeper back at the last spot that was not at a ledge.
local function mind_the_sea(self)
  local here = self.object:GetPosition()
  if here.y < SEA_LEVEL then
    Net.Emit("effect", "splash", here)
    self.object:SetPosition(self.safe_spot + Vector3.up)
    Events.Send(self.object, "hurt")
    self.velocity, self.rise = Vector3.zero, 0
  elseif self.character:IsGrounded() and space.has_ground(here, 1) and space.has_ground(here + self.facing, 1) then
    self.safe_spot = here
  end
end

local function animate(self, clip)
  Animator.Get(self.body):Play(clip, { fade = 0.12, loop = clip ~= "jump" })
end

function M.waiting.enter(self) animate(self, "idle") end
function M.cheering.enter(self) animate(self, "cheer") end
function M.playing.enter(self) self.object:AddTag("prey") end
function M.playing.exit(self) self.object:RemoveTag("prey") end

function M.playing.update(self, _, _, _, dt)
  jump(self, dt)
  move(self, Vector3.new(Input.Axis("move_x"), 0, -Input.Axis("move_y")):ClampLength(1), dt)
  if Input.IsDown("fire") then Events.Send(self.object, "fire", self.facing) end
  local standing = Input.IsDown("fire") and "cast" or "idle"
  animate(self, self.footing == 0 and "jump" or self.velocity ~= Vector3.zero and "run" or standing)
end

local function stand(self, _, _, _, dt) move(self, Vector3.zero, dt) end

M.FixedUpdate, M.waiting.update, M.cheering.update = mind_the_sea, stand, stand

function M.OnCreate(self)
  self.character, self.footing, self.urge, self.rise = KinematicController.Get(self.object), 0, 0, 0
  self.velocity, self.facing, self.safe_spot = Vector3.zero, Vector3.forward, self.object:GetPosition()
end

return M
