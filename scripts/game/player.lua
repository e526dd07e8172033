-- The keeper: runs, jumps and fires while the game is on. Start it with `fsm: waiting`.
local effects = require("game.lib.effects")
local sound = require("game.lib.sound")
local space = require("game.lib.space")

Script.Param("speed", 7, { min = 0, doc = "Metres per second" })
Script.Param("jump_speed", 9.3, { min = 0, doc = "Metres per second" })
Script.Param("body", "Body", { type = "object", doc = "What turns to face the way" })

local LENIENCE = 0.12 -- A jump counts this many seconds before landing, or after leaving a ledge.
local DEAD_ZONE = 0.2
local SEA_LEVEL = 0.2
local FOAM = Color.Hex("#d9f6ff")

local M = { waiting = {}, playing = {} }

local function run(self, dt)
  local push = Vector3.new(Input.Axis("move_x"), 0, -Input.Axis("move_y"))
  if push:Length() < DEAD_ZONE then push = Vector3.zero else self.facing = push:Normalized() end
  if push:Length() > 1 then push = self.facing end
  self.velocity = self.velocity:MoveTowards(push * self.speed, 70 * dt)
  self.character:SetMoveVelocity(self.velocity)
end

local function jump(self, data, time)
  if self.character:IsGrounded() then data.grounded_until = time + LENIENCE end
  if Input.WasPressed("jump") then data.wanted_until = time + LENIENCE end
  if time < data.grounded_until and time < data.wanted_until then
    data.grounded_until, data.wanted_until = 0, 0
    self.character:Jump(self.jump_speed)
    sound.play("game/jump", 0.35)
  end
end

-- The sea costs a heart, and gives the keeper back at the last spot that was not at a ledge.
local function mind_the_sea(self)
  local here = self.object:GetPosition()
  if here.y < SEA_LEVEL then
    effects.burst(here, FOAM, 14)
    sound.play("game/splash", 0.6)
    self.object:SetPosition(self.safe_spot + Vector3.up)
    self.character:Jump(0)
    self.velocity = Vector3.zero
    Events.Send(self.object, "hurt")
  elseif self.character:IsGrounded() and space.has_ground(here, 1) and space.has_ground(here + self.facing, 1) then
    self.safe_spot = here
  end
end

function M.waiting.enter(self)
  self.character:SetMoveVelocity(Vector3.zero)
end

function M.playing.enter(_, _, data)
  data.grounded_until, data.wanted_until = 0, 0
end

function M.playing.update(self, _, data, time, dt)
  run(self, dt)
  jump(self, data, time)
  space.turn(self.body, self.facing)
  if Input.IsDown("fire") then Events.Send(self.object, "fire", self.facing) end
  mind_the_sea(self)
end

local function on_started(self) FixedUpdateFSM.Get(self.object):Request("playing") end
local function on_won(self) FixedUpdateFSM.Get(self.object):Request("waiting") end
local function on_health(_, points, max) Events.Emit("player:health", points, max) end

local function on_died(self)
  self.object:SetActive(false)
  Events.Emit("game:lost")
end

function M.OnCreate(self)
  self.character = DynamicCharacter.Get(self.object)
  self.velocity, self.facing, self.safe_spot = Vector3.zero, Vector3.forward, self.object:GetPosition()
  self.behavior:Subscribe("game:started", on_started)
  self.behavior:Subscribe("game:won", on_won)
  self.behavior:Subscribe("health", on_health)
  self.behavior:Subscribe("died", on_died)
end

return M
