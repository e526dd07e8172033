-- Gives each player a keeper, counts the embers, and says how the game ends. Keepers start where its object is.
-- Clients read `embers`, `needed`, `outcome` and `seconds`.
local REKINDLE = { seconds = 6, points = 2 }

local M = {}

local function admit(self, player)
  if Net.GetCharacter(player) then return end
  local seat = #GameObject.FindAllWithTag("keeper")
  local position = self.object:GetPosition() + Vector3.left * (1.2 * (seat % 2))
  local keeper = Prefab.Instantiate(seat % 2 == 0 and "game/player" or "game/partner", { position = position })
  if player > 1 then keeper:SetName("Player" .. player) end
  Networked.Get(keeper):SetOwner(player)
end

local function finish(self, outcome)
  self.outcome, self.seconds = outcome, Time.Time() - self.started_at
  print(outcome == "won" and ("the beacon is lit after %.1f s"):format(self.seconds) or "the keeper's light went out")
end

local function on_ember(self)
  self.embers = self.embers + 1
  if self.embers == self.needed then Events.Emit("embers:gathered") end
end

local function on_lit(self)
  finish(self, "won")
  for _, enemy in ipairs(GameObject.FindAllWithTag("enemy")) do enemy:Destroy() end
  for _, keeper in ipairs(GameObject.FindAllWithTag("keeper")) do FixedUpdateFSM.Get(keeper):Request("cheering") end
end

local function survivor()
  for _, keeper in ipairs(GameObject.FindAllWithTag("keeper")) do
    if keeper:IsActive() then return keeper end
  end
end

-- A keeper who is out comes back beside one who is not, unless that one goes out or leaves first.
local function sit_out(self, keeper)
  keeper:RemoveTag("prey")
  keeper:SetActive(false)
  if survivor() then Task.Wait(REKINDLE.seconds) end
  local partner = survivor()
  if self.outcome or not GameObject.Exists(keeper) then return end
  if not partner then return finish(self, "lost") end
  keeper:SetPosition(Behavior.Get(partner, "game/player"):GetSelf().safe_spot + Vector3.up)
  keeper:SetActive(true)
  Events.Send(keeper, "heal", REKINDLE)
  FixedUpdateFSM.Get(keeper):Reset(FixedUpdateFSM.Get(keeper):GetState())
end

-- A player has left the menus, or gone back to them.
local function on_play(self, player, plays)
  if self.outcome then return end
  self.started_at = self.started_at or Time.Time()
  local keeper = assert(Net.GetCharacter(player))
  Net.OnCommit(function() FixedUpdateFSM.Get(keeper):Request(plays and "playing" or "waiting") end)
end

local function reload() Scene.Load(assert(Scene.GetName())) end

function M.OnCreate(self)
  self.embers, self.needed = 0, #GameObject.FindAllWithTag("ember")
  for _, player in ipairs(Net.GetPlayers()) do admit(self, player) end
  self.behavior:Subscribe("venus:player_joined", admit)
  self.behavior:Subscribe("ember:taken", on_ember)
  self.behavior:Subscribe("beacon:lit", on_lit)
  self.behavior:Subscribe("keeper:out", function(_, keeper) self.behavior:StartTask(sit_out, keeper) end)
  self.behavior:Handle("play", on_play)
  self.behavior:Handle("restart", function() Net.OnCommit(reload) end)
end

return M
